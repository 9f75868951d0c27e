package dev.allocpacer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.log.Log;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarningsTest {
  private final List<String> lines = new ArrayList<>();
  private final Warnings warnings;

  WarningsTest() throws IOException {
    Path file = Path.of("src/test/resources/dev/allocpacer/report/format-1.json");
    Snapshot saved = JsonReport.parse(Files.readString(file));
    warnings = new Warnings(new Log(Log.Level.WARN, lines::add), () -> saved);
  }

  private void waitFor(String cause, int seconds, double millisPerSecond) {
    for (int second = 1; second <= seconds; second++) {
      Waits.Cause so = new Waits.Cause(cause, second, second * millisPerSecond, 0);
      warnings.onWaits(new Waits(0, 0, 0, 0, List.of(), List.of(so)), second * 1000L);
    }
  }

  private static Leak leak(boolean growing, Leak.Source... sources) {
    return new Leak(growing, 0, 1, 1, 1, null, List.of(sources));
  }

  @Test
  void aHealthyJvmIsSilent() {
    waitFor("limit", 100, 1000);
    waitFor("heap", 100, 5);
    warnings.onLeak(leak(false, new Leak.Source("cache", 1, null)), 1000);
    assertThat(lines).isEmpty();
  }

  @Test
  void pacingIsToldOfWithTheHeaviestAllocator() {
    waitFor("heap", 50, 1000);
    assertThat(lines)
        .singleElement()
        .asString()
        .contains("being slowed", "batch-#, at app.Export.row(Export.java:41)");
  }

  @Test
  void aQueueThatLastsADayGetsALineAnHourAfterTheFirstSeven() {
    waitFor("turn", 86_400, 1000);
    assertThat(lines).hasSize(7 + 22).allMatch(line -> line.contains("wait their turn"));
  }

  @Test
  void aLeakGetsASecondLineOnlyWhenItsSourceIsFound() {
    for (int millis = 0; millis < 50_000; millis += 100) {
      warnings.onLeak(
          millis < 5000 ? leak(true) : leak(true, new Leak.Source("a", 1, null)), millis);
    }
    assertThat(lines).hasSize(2);
  }
}
