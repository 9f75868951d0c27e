package dev.allocpacer.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RecentSnapshotTest {
  private long nowNanos;
  private int taken;

  @Test
  void questionsShareASnapshotUntilItIsOldOrAnOptionChanges() throws IOException {
    Snapshot any =
        JsonReport.parse(
            Files.readString(Path.of("src/test/resources/dev/allocpacer/report/format-1.json")));
    RecentSnapshot recent =
        new RecentSnapshot(
            () -> {
              taken++;
              return any;
            },
            () -> nowNanos);

    recent.get();
    nowNanos += RecentSnapshot.MAX_AGE_NANOS;
    recent.get();
    assertThat(taken).isOne();

    nowNanos++;
    recent.get();
    assertThat(taken).isEqualTo(2);

    recent.forget();
    recent.get();
    assertThat(taken).isEqualTo(3);
  }
}
