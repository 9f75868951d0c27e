package dev.allocpacer.report;

import static dev.allocpacer.report.Example.MB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** From the findings of a search for a leak to the first lines of a report. The heap has 640 MB. */
class LeakFindingsTest {
  private final Example example = new Example();

  private void assertCauseAndCulprit(String cause, @Nullable String culprit) {
    assertThat(example.snapshot().diagnosis())
        .extracting(Diagnosis::cause, Diagnosis::culprit)
        .containsExactly(cause, culprit);
  }

  @Test
  void aLeakIsNamedBeforeTheHeapIsShort() {
    example.troubledSeconds = 0;
    example.trouble = Example.withoutWaits().trouble;
    example.routes =
        List.of(
            new Route("GET /report", 9, 9000 * MB, MB, 0, 400, 0, 0),
            new Route("GET /item", 900, 300 * MB, MB, 0, 0, 0, 0));
    example.live(second -> 160 + 5 * second).leak =
        new Leak(
            true,
            1000,
            460 * MB,
            300 * MB,
            5.0 * MB,
            36_000.0,
            List.of(new Leak.Source("GET /item", 290 * MB, "app.Items.count(Items.java:12)")));
    assertThat(TextReport.firstLines(example.snapshot()).lines())
        .containsSubsequence(
            "What happened: live data keeps growing, and would fill the heap in 36 s.",
            "Why: live data that no task held grew to 460 MB of 640 MB, by 5 MB/s since 2026-12-23T04:26:41Z (growing-live-data).",
            "Who: GET /item, which has left about 290 MB behind.",
            "Next step: find what keeps the objects that are allocated at app.Items.count(Items.java:12), and bound it.");
    assertThat(example.snapshot().routes())
        .extracting(Route::leftBehindBytes)
        .containsExactly(0L, 290 * MB);
    assertThat(example.snapshot().diagnosis().helped()).isEqualTo("unknown");
  }

  @Test
  void aLeakThatHasFilledTheHeapIsNoLevelData() {
    example.live(second -> Math.min(600, 100 * second)).leak =
        new Leak(
            false,
            1000,
            590 * MB,
            400 * MB,
            100.0 * MB,
            null,
            List.of(new Leak.Source("job-#", 400 * MB, null)));
    assertCauseAndCulprit("growing-live-data", "job-#");
  }

  @Test
  void aRiseThatLevelledOffWithRoomToSpareIsForgotten() {
    example.troubledSeconds = 0;
    example.trouble = Example.withoutWaits().trouble;
    example.routes = List.of(new Route("GET /item", 900, 300 * MB, MB, 0, 0, 0, 0));
    example.live(second -> Math.min(460, 100 * second)).leak =
        new Leak(
            false,
            1000,
            460 * MB,
            300 * MB,
            100.0 * MB,
            null,
            List.of(new Leak.Source("GET /item", 300 * MB, null)));
    assertCauseAndCulprit("none", null);
    assertThat(example.snapshot().routes().get(0).leftBehindBytes()).isZero();
  }

  @Test
  void withoutSamplesOnlyTheOneWhoAllocatedEnoughIsNamed() {
    example.leak = new Leak(true, 1000, 560 * MB, 400 * MB, MB, 80_000.0, List.of());
    assertCauseAndCulprit("growing-live-data", "batch-#");
    example.leak = new Leak(true, 1000, 560 * MB, 4 * MB, MB, 80_000.0, List.of());
    assertCauseAndCulprit("growing-live-data", null);
  }
}
