package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.Episode;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextReportTest {
  private static String text(Example example) {
    return TextReport.render(example.snapshot());
  }

  private static List<String> pacingLines(Example example) {
    return text(example)
        .lines()
        .dropWhile(line -> !line.isEmpty())
        .skip(1)
        .takeWhile(line -> !line.isEmpty())
        .toList();
  }

  @Test
  void theLinesOnPacingTellWhoWaitedAndWhy() {
    assertThat(pacingLines(new Example()))
        .containsExactly(
            "Pacing happened: 322 waits, 433 ms in all.",
            "Who waited: batch-# (433 ms, 100 %).",
            "Waited because: the heap was filling faster than the collector could free it (433 ms).",
            "Collector trouble: 2 degenerated collections, 1 full collection.");
  }

  @Test
  void aHealthyRunSaysThatNobodyWaited() {
    assertThat(pacingLines(Example.withoutWaits()))
        .containsExactly(
            "No pacing: nobody had to wait.",
            "Collector trouble: 0 degenerated collections, 0 full collections.");
  }

  @Test
  void observeModeTellsWhoWouldHaveWaited() {
    Example example = Example.withoutWaits();
    example.mode = "observe";
    example.wouldWaitMillis = 2500;
    example.cause = "limit";

    assertThat(pacingLines(example))
        .startsWith(
            "Observed only: nobody waited, but pacing would have added 2.5 s of waiting.",
            "Who would wait: batch-# (2.5 s, 100 %).",
            "Because: a configured limit was reached (2.5 s).");
    assertThat(text(example)).containsPattern("Waited +Would wait\n");
  }

  @Test
  void standingDownIsToldWithItsCauseEvenWhenItIsOver() {
    Example example = new Example();
    example.episodes =
        List.of(new Episode(1, "stood-down", "the heap leaks"), new Episode(2, "idle", ""));

    assertThat(pacingLines(example)).contains("Stood down earlier: the heap leaks.");
  }

  @Test
  void aFailedAgentDoesNotClaimThatNobodyHadToWait() {
    Example example = Example.withoutWaits();
    example.state = "failed";
    example.reason = "a bean threw";

    assertThat(pacingLines(example))
        .startsWith("No pacing: the agent failed.", "Failed: a bean threw.");
  }

  @Test
  void theHistogramKeepsHotSpotsLayout() {
    assertThat(text(new Example()))
        .containsSubsequence(
            "\nALLOCATION PACING:\n",
            "\nMax pacing delay is set for 10 ms.\n",
            "\nActual pacing delays histogram:\n",
            """
                  From -         To         Count         Sum
                  1 ms -       2 ms:          310         402 ms
                  2 ms -       4 ms:           12          31 ms
                              Total:          322         433 ms
            """);
  }

  @Test
  void phaseRowsKeepHotSpotsLayout() {
    assertThat(text(new Example()))
        .contains(
            """
            Pause Final Mark (N)           =    0.005 s (a =      411 us) (n =    12) \
            (lvls, us =      271,      387,      422,      455,      498)
              Finish Mark                  =    0.001 s (a =       72 us) (n =    12) \
            (lvls, us =       47,       59,       70,       84,      112)
                (workers = 2, us: avg = 30, min = 10, max = 100, sum = 720)
            """);
  }

  @Test
  void allocatorsSitesForecastsAndDirectMemoryAreListed() {
    assertThat(text(new Example()))
        .containsPattern("batch-# +pool +1.5 GB +1 MB +322 +433 ms\n")
        .containsPattern("80 % +java.util.Arrays.copyOf.*\n +from app.Export.row")
        .containsPattern("cycle duration +12 +130 ms +111 ms +125 ms\n")
        .containsPattern("1.5 s +pacing +the heap would fill in 80 ms\n")
        .contains("DIRECT MEMORY: 1 MB in use of 640 MB, 2 MB at the peak");
  }

  @Test
  void aHostileNameBreaksNoLineAndSendsNoEscape() {
    assertThat(text(Example.hostile()))
        .contains("</script><b>\"x\"\\" + "\\" + "u000a" + "\\" + "u001b[31m")
        .doesNotContain("\u001b", "\"x\"\\\n");
  }
}
