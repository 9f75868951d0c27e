package dev.allocpacer.it.phases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.safety.InAgentsJvm;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Detailed phases where Flight Recorder is shared, stopped or absent. */
class FlightRecorderIT {
  private static final int COLLECTIONS = 5;

  /** Exits at once, so that the last events and notifications are still in flight. */
  static final class CollectsAndExits {
    public static void main(String[] args) {
      InAgentsJvm.awaitStateFile();
      for (int i = 0; i < COLLECTIONS; i++) {
        // Spread out, so that one critical native call cannot make the JVM skip them all.
        LockSupport.parkNanos(20_000_000);
        System.gc();
      }
      System.exit(0);
    }
  }

  static final class StopsEveryRecording {
    public static void main(String[] args) {
      InAgentsJvm.awaitStateFile();
      System.gc();
      FlightRecorder.getFlightRecorder().getRecordings().forEach(Recording::stop);
      CollectsAndExits.main(args);
    }
  }

  /** On 17 the JVM skips a requested collection while a thread is in a critical native call. */
  private static long logged(PhaseRun run) {
    long full = run.outcome().gcLog().full();
    assertThat(full).isPositive();
    return full;
  }

  private static Fork detailed(Jdk jdk) {
    return PhaseRun.fork(jdk, Gc.G1, "detailed");
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void theLastCollectionsReachBothTheReportAndTheUsersOwnRecording(Jdk jdk) throws IOException {
    Fork fork =
        detailed(jdk).flags("-XX:StartFlightRecording=filename=own.jfr", "-Xlog:jfr+startup=off");

    PhaseRun run = PhaseRun.of(fork.main(CollectsAndExits.class).run());

    assertThat(run.count("Pause Full")).isEqualTo(logged(run));
    assertThat(run.count("Phase 1: Mark live objects")).isEqualTo(logged(run));
    assertThat(run.report().at("/trouble/full").asLong(-1)).as("they were asked for").isZero();
    assertThat(run.outcome().stdout() + run.outcome().stderr()).isEmpty();
    assertThat(RecordingFile.readAllEvents(fork.folder().resolve("own.jfr")))
        .filteredOn(event -> event.getEventType().getName().equals("jdk.GarbageCollection"))
        .filteredOn(event -> event.getString("cause").equals("System.gc()"))
        .hasSize((int) logged(run));
  }

  @Test
  void whenSomebodyStopsTheRecordingTheBeansTakeOver() {
    PhaseRun run = PhaseRun.of(detailed(Jdk.newest()).main(StopsEveryRecording.class).run());

    assertThat(run.count("Pause Full")).isEqualTo(logged(run));
    assertThat(run.count("Phase 1: Mark live objects")).isLessThanOrEqualTo(1);
    assertThat(run.notes()).contains("recording was stopped");
  }

  @Test
  void withoutTheModuleThereIsOneLineAndTheBasicPhases() {
    Fork fork = detailed(Jdk.oldest()).flags("--limit-modules=java.instrument,jdk.management");

    assertFallsBack(PhaseRun.of(fork.main(CollectsAndExits.class).run()), "jdk.jfr");
  }

  @Test
  void withNowhereToWriteThereIsOneLineAndTheBasicPhases() {
    Fork fork = detailed(Jdk.newest()).property("java.io.tmpdir", "gc.log/tmp");

    assertFallsBack(PhaseRun.of(fork.main(CollectsAndExits.class).run()), "did not start");
  }

  private static void assertFallsBack(PhaseRun run, String cause) {
    List<String> lines = run.outcome().agentLines();
    assertThat(lines).singleElement().asString().contains("falls back to basic", cause);
    assertThat(run.outcome().stdout()).isEmpty();
    assertThat(run.count("Pause Full")).isEqualTo(logged(run));
    assertThat(run.report().at("/trouble/evacuationFailures").isNull()).isTrue();
  }
}
