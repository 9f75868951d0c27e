package dev.allocpacer.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableTest {
  private static final Goal GOAL = Goal.of(Group.OVERLOAD);

  @Test
  void aPacedRowComparesItsMediansWithTheUnpacedOnesWhicheverRanFirst() {
    Map<String, String> paced =
        lastRow(
            run("paced", "a", 4, 70, 0),
            run("unpaced", "", 100, 100, 10),
            run("paced", "a", 1, 90, 7),
            run("unpaced", "", 300, 100, 30),
            run("paced", "a", 2, 80, 0));

    assertThat(paced)
        .containsEntry("p99 ms", "2 (1 to 4)")
        .containsEntry("lower by", "100x")
        .containsEntry("kept", "80 %")
        .containsEntry("verdict", "holds: p99 halves")
        .containsEntry("stalls", "0 (0 to 7)")
        .doesNotContainKey("full");
  }

  @Test
  void runsOfAnEarlierBuildAreLeftOut() {
    assertThat(lastRow(run("paced", "old", 50, 1, 0), run("paced", "new", 2, 1, 0)))
        .containsEntry("runs", "1")
        .containsEntry("p99 ms", "2");
  }

  @Test
  void aRunThatCrashedIsShown() {
    Run crashed = Runs.run("paced", GOAL, null);

    assertThat(lastRow(run("paced", "a", 2, 1, 0), crashed)).containsEntry("failed runs", "1");
  }

  @Test
  void eachDiagnosisIsShownAndOneThatDiffersFromTheTruthIsMarked() {
    assertThat(
            lastRow(
                diagnosed("allocation-rate", "batch-#"),
                diagnosed("allocation-rate", "a|b\n"),
                diagnosed("allocation-rate", "batch-#"),
                diagnosed("none", "")))
        .containsEntry(
            "cause and culprit",
            "allocation-rate: batch-#; WRONG allocation-rate: a?b?; WRONG none");
  }

  private static Run diagnosed(String cause, String culprit) {
    Figures.Report report = new Figures.Report(0, null, cause, culprit);
    return Runs.run(
        "paced",
        Goal.parse(Group.OVERLOAD, List.of(), List.of("allocation-rate"), "batch"),
        new Figures(1, 1, null, null, 0, null, Runs.NO_TROUBLE, report));
  }

  private static Run run(String variant, String build, double p99, double throughput, long stalls) {
    Figures.Trouble trouble = new Figures.Trouble(stalls, 0, 0, 0, 0);
    Figures figures = new Figures(p99, throughput, null, null, 0, null, trouble, null);
    return new Run("noisy", "25 zgc", variant, build, "folder", GOAL, figures);
  }

  private static Map<String, String> lastRow(Run... runs) {
    List<String> lines = Table.render(Runs.compare(List.of(runs))).lines().toList();
    String[] heads = lines.get(0).split("\\|");
    String[] entries = lines.get(lines.size() - 1).split("\\|");
    Map<String, String> row = new HashMap<>();
    for (int i = 1; i < heads.length; i++) {
      row.put(heads[i].strip(), entries[i].strip());
    }
    return row;
  }
}
