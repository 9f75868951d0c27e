package dev.allocpacer.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableTest {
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
        .containsEntry("rule", "holds: p99 halves")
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
    Run crashed = new Run("noisy", "25 zgc", "paced", "a", "folder", null);

    assertThat(lastRow(run("paced", "a", 2, 1, 0), crashed)).containsEntry("failed runs", "1");
  }

  private static Run run(String variant, String build, double p99, double throughput, long stalls) {
    Figures figures = new Figures(p99, throughput, stalls, 0, 0, 0, null, null, 0, null);
    return new Run("noisy", "25 zgc", variant, build, "folder", figures);
  }

  private static Map<String, String> lastRow(Run... runs) {
    List<String> lines = Table.render(Arrays.asList(runs)).lines().toList();
    String[] heads = lines.get(0).split("\\|");
    String[] entries = lines.get(lines.size() - 1).split("\\|");
    Map<String, String> row = new HashMap<>();
    for (int i = 1; i < heads.length; i++) {
      row.put(heads[i].strip(), entries[i].strip());
    }
    return row;
  }
}
