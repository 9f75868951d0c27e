package dev.allocpacer.it.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.Pacing;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FlightRecorderIT {
  static final class RecordsItself {
    static volatile Object sink;

    public static void main(String[] args) throws IOException {
      waitOnce("before");
      try (Recording recording = new Recording()) {
        recording.start();
        for (int i = 0; i < 5; i++) {
          waitOnce("recorded");
        }
        recording.dump(Path.of("waits.jfr"));
      }
    }

    private static void waitOnce(String name) {
      boolean waited = false;
      while (!waited) {
        try (Pacing.Scope scope = Pacing.scope(name)) {
          for (int i = 0; i < 64; i++) {
            sink = new byte[16 << 10];
          }
          waited = !scope.waited().isZero();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void aRecordingThatBeginsLateHasOneEventForEachWaitWithItsStack(Jdk jdk) throws IOException {
    Outcome outcome =
        Fork.on(jdk)
            .agentWithReport("limit=before:10MB/s", "limit=recorded:10MB/s")
            .main(RecordsItself.class)
            .run()
            .succeeded();

    List<RecordedEvent> events = RecordingFile.readAllEvents(outcome.folder().resolve("waits.jfr"));
    long waits =
        outcome
            .report()
            .get("allocators")
            .valueStream()
            .filter(allocator -> allocator.get("name").asText().equals("recorded"))
            .mapToLong(allocator -> allocator.get("waits").asLong())
            .sum();
    assertThat(events)
        .filteredOn(event -> event.getEventType().getName().equals("dev.allocpacer.Wait"))
        .isNotEmpty()
        .hasSize((int) waits)
        .allSatisfy(
            event -> {
              assertThat(event.getString("allocator")).isEqualTo("recorded");
              assertThat(event.getString("cause")).isEqualTo("limit");
              assertThat(event.getDuration()).isGreaterThan(Duration.ZERO);
              assertThat(event.getStackTrace().getFrames())
                  .anyMatch(frame -> frame.getMethod().getName().equals("waitOnce"));
            });
  }
}
