package dev.allocpacer.it.bench;

import static dev.allocpacer.it.bench.Runs.NO_TROUBLE;
import static dev.allocpacer.it.bench.Runs.compare;
import static dev.allocpacer.it.bench.Runs.goal;
import static dev.allocpacer.it.bench.Runs.run;
import static dev.allocpacer.it.bench.Runs.timed;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
  private static final Goal HEALTHY = Goal.of(Group.HEALTHY);
  private static final Goal BURST = Goal.of(Group.BURST);
  private static final Goal OVERLOAD = Goal.of(Group.OVERLOAD);
  private static final Figures FINE = timed(100, 100, 0);
  private static final Figures CRASHED = null;

  @ParameterizedTest
  @CsvSource({
    // Unpaced ms, paced ms, paced result, paced errors
    "200,   700,   7, 0, holds: no harm",
    "200,   701,   7, 0, FAILS: slower",
    "20000, 21000, 7, 0, holds: no harm",
    "20000, 21001, 7, 0, FAILS: slower",
    "200,   200,   8, 0, FAILS: another result",
    "200,   200,   7, 1, FAILS: errors"
  })
  void aHealthyProgramGivesTheSameResultInNearlyTheSameTime(
      long before, long after, long result, long errors, String expected) {
    Figures unpaced = new Figures(0, 0, before, 7L, 0, null, NO_TROUBLE, null);
    Figures paced = new Figures(0, 0, after, result, errors, null, NO_TROUBLE, null);

    assertThat(verdict(HEALTHY, List.of(unpaced), paced)).isEqualTo(expected);
  }

  @Test
  void aHealthyProgramThatRunsForAFixedTimeIsJudgedByItsThroughput() {
    assertThat(verdict(HEALTHY, List.of(FINE), timed(100, 96, 0))).startsWith("holds");
    assertThat(verdict(HEALTHY, List.of(FINE), timed(1, 95, 0))).isEqualTo("FAILS: throughput");
  }

  @Test
  void aProgramThatFailsWithoutTheAgentProvesNothingAboutHarm() {
    assertThat(verdict(HEALTHY, List.of(timed(100, 100, 1)), FINE)).startsWith("open");
  }

  @ParameterizedTest
  @CsvSource({
    // The p99, throughput and errors of the worst of three runs
    "299, 1, 0, holds: rescued",
    "300, 1, 0, FAILS: p99",
    "10,  0, 0, FAILS: no heavy work finished",
    "10,  1, 1, FAILS: errors"
  })
  void everyRunOfABurstMustBeRescuedAndNeedsNoYardstick(
      double p99, double throughput, long errors, String expected) {
    assertThat(verdict(BURST, List.of(), FINE, timed(p99, throughput, errors), FINE))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    // Unpaced p99s, paced p99, percentage of the throughput kept
    "100,         50,  50,  holds: p99 halves",
    "100,         1,   49,  FAILS: throughput",
    "100,         51,  94,  FAILS: throughput",
    "100,         109, 95,  holds: no harm",
    "100,         111, 100, FAILS: p99",
    "90 100 150,  149, 100, holds: no harm",
    "90 100 150,  151, 100, FAILS: p99",
    "25,          60,  95,  holds: no harm",
    "25,          1,   94,  FAILS: throughput"
  })
  void inAnOverloadTheP99HalvesOrNothingIsLost(
      String unpacedP99s, double pacedP99, double kept, String expected) {
    List<Figures> unpaced =
        Stream.of(unpacedP99s.split(" "))
            .map(p99 -> timed(Double.parseDouble(p99), 100, 0))
            .toList();

    assertThat(verdict(OVERLOAD, unpaced, timed(pacedP99, kept, 0))).isEqualTo(expected);
  }

  @Test
  void aLowP99DoesNotExcuseErrorsOrACrashThatOnlyTheAgentBrings() {
    Figures withError = timed(1, 100, 1);

    assertThat(verdict(OVERLOAD, List.of(FINE), withError)).isEqualTo("FAILS: errors");
    assertThat(verdict(OVERLOAD, List.of(FINE), FINE, CRASHED)).contains("FAILS", "crashed");
    assertThat(verdict(OVERLOAD, List.of(timed(100, 100, 1)), withError)).startsWith("holds");
    assertThat(verdict(OVERLOAD, Arrays.asList(CRASHED), FINE)).startsWith("holds");
    assertThat(verdict(BURST, Arrays.asList(CRASHED), FINE, CRASHED)).contains("FAILS", "crashed");
  }

  @Test
  void aRowWithoutItsYardstickIsOpenUnlessItHasAlreadyFailed() {
    assertThat(verdict(HEALTHY, List.of(), FINE)).startsWith("open");
    assertThat(verdict(OVERLOAD, List.of(), FINE)).startsWith("open");
    assertThat(verdict(goal(Group.BURST, "kept>=50"), List.of(), FINE)).startsWith("open");
    assertThat(verdict(HEALTHY, List.of(), timed(100, 100, 1))).isEqualTo("FAILS: errors");
  }

  @Test
  void boundsComeOnTopOfTheRule() {
    Goal thirtyTimes = goal(Group.OVERLOAD, "lower>=30");
    Figures threeFull =
        new Figures(10, 1, null, null, 0, null, new Figures.Trouble(0, 1, 2, 9, 0), null);

    assertThat(verdict(thirtyTimes, List.of(FINE), timed(2, 60, 0))).startsWith("holds");
    assertThat(verdict(thirtyTimes, List.of(FINE), timed(4, 60, 0)))
        .isEqualTo("FAILS: lower is 25, not >= 30");
    assertThat(verdict(goal(Group.BURST, "full<=2"), List.of(), FINE, threeFull, FINE))
        .isEqualTo("FAILS: full is 3, not <= 2");
  }

  @Test
  void aBoundOnErrorsReplacesTheRulesDemandForNone() {
    Goal oneAbort = goal(Group.BURST, "errors>=1", "errors<=1");

    assertThat(verdict(oneAbort, List.of(), timed(10, 1, 1))).startsWith("holds");
    assertThat(verdict(oneAbort, List.of(), timed(10, 1, 2))).startsWith("FAILS");
    assertThat(verdict(oneAbort, List.of(), timed(10, 1, 0))).startsWith("FAILS");
  }

  @Test
  void aGroupFailsByOneRowButNotByAnAim() {
    Run miss = run("paced", BURST, timed(400, 1, 0));
    Run missedAim = run("tolerance=0ms", goal(Group.BURST, "aim"), timed(400, 1, 0));
    Run hit = run("mode=pace", BURST, FINE);

    assertThat(Standing.of(Group.BURST, compare(List.of(hit, missedAim))).holds()).isTrue();
    assertThat(Standing.of(Group.BURST, compare(List.of(hit, miss, missedAim))).text().lines())
        .containsExactly(
            "The burst group FAILS: 1 of 2 rows hold.", "- noisy on 25 zgc, paced: FAILS: p99");
  }

  private static String verdict(Goal goal, List<Figures> unpaced, Figures... paced) {
    List<Run> runs = new ArrayList<>();
    unpaced.forEach(figures -> runs.add(run("unpaced", goal, figures)));
    Stream.of(paced).forEach(figures -> runs.add(run("paced", goal, figures)));
    List<Comparison> rows = compare(runs);
    return rows.get(rows.size() - 1).verdict().text();
  }
}
