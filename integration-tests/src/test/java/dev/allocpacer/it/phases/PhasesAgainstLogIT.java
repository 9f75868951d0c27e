package dev.allocpacer.it.phases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.GcLog;
import dev.allocpacer.it.harness.Jdk;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the report against {@code -Xlog} of the same run, for each collector of each JDK. */
class PhasesAgainstLogIT {
  private static final double TOLERANCE = 0.05;
  private static final double LEAST_COMPARED_MILLIS = 10;

  /** The log and Flight Recorder read the clock apart, and a busy host can take turns between. */
  private static final double LOST_TURNS_MILLIS = 40;

  static Stream<Arguments> collectors() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                jdk.collectors().stream()
                    .filter(gc -> !gc.label().endsWith("pacer"))
                    .map(gc -> Arguments.of(jdk, gc)));
  }

  private static PhaseRun run(Jdk jdk, Gc gc, String phases) {
    PhaseRun run = PhaseRun.of(PhaseRun.fork(jdk, gc, phases).main(Churn.class).run());
    assertThat(run.report().get("collector").asText()).isEqualTo(gc.reportedAs(jdk));
    assertThat(run.notes()).doesNotContain("not recorded", "falls back", "was stopped");
    assertThat(run.log().pauseNames()).isNotEmpty();
    return run;
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void theBeansGiveTheLogsCountOfEachPause(Jdk jdk, Gc gc) {
    PhaseRun run = run(jdk, gc, "basic");
    GcLog log = run.outcome().gcLog();
    GcLog rested = log.between(0, run.restedMillis());

    // A collection, of up to eight pauses, may have begun just as the application came to rest.
    assertThat(run.count("Total Pauses (N)"))
        .isBetween(toldPauses(jdk, rested) - 8, toldPauses(jdk, log));
    assertThat(run.count("Pause Remark or Cleanup"))
        .isBetween(
            jdk.version() < 20 ? 0 : markingPauses(rested) - 1,
            jdk.version() < 20 ? 0 : markingPauses(log));
    if (!gc.reportedAs(jdk).equals("zgc-generational")) {
      run.log().pauseNames().stream()
          .filter(name -> !name.equals("Pause Remark") && !name.equals("Pause Cleanup"))
          .forEach(name -> assertPauseCount(run, name));
    }
    assertTrouble(run);
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void flightRecorderGivesTheLogsCountsAndTotals(Jdk jdk, Gc gc) {
    PhaseRun run = run(jdk, gc, "detailed");
    run.log().pauseNames().forEach(name -> assertPauseCount(run, name));
    assertTrouble(run);
    assertTree(run);

    assertThat(deviations(run, LOST_TURNS_MILLIS))
        .allSatisfy(
            (name, by) -> {
              // Beside a running application, a collector thread loses any number of turns.
              if (!name.contains("Concurrent")) {
                assertThat(by).isLessThanOrEqualTo(TOLERANCE);
              }
            });
    Map<String, Double> exactly = deviations(run, 0);
    assertThat(exactly.values()).as("%s", exactly).anyMatch(by -> by <= TOLERANCE);
  }

  static final class CollectsOften {
    static final int COLLECTIONS = 1500;
    static volatile Object garbage;

    public static void main(String[] args) {
      List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
      while (beans.stream().mapToLong(bean -> bean.getCollectionCount()).sum() < COLLECTIONS) {
        garbage = new byte[50_000];
      }
    }
  }

  @Test
  void aFloodOfYoungCollectionsIsCountedWithoutANotificationForEach() {
    // With a limit, main waits for the agent's start.
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.SERIAL).heap("64m").flags("-Xmn8m").gcLog();
    fork.agentWithReport("limit=nobody:1MB/s", "state-dir=none");
    PhaseRun run = PhaseRun.of(fork.main(CollectsOften.class).run());

    assertThat(run.count("Pause Young"))
        .isBetween(CollectsOften.COLLECTIONS - 10L, run.outcome().gcLog().pauses("Pause Young"));
    assertThat(run.notes()).containsPattern("not listening: 1\\d{3}");
  }

  private static long markingPauses(GcLog log) {
    return log.pauses("Pause Remark") + log.pauses("Pause Cleanup");
  }

  private static long toldPauses(Jdk jdk, GcLog log) {
    return log.pauses().size() - (jdk.version() < 20 ? markingPauses(log) : 0);
  }

  /** A pause before {@code main} may have no name, and each end may have a cycle in flight. */
  private static void assertPauseCount(PhaseRun run, String name) {
    long inMain =
        run.log().cyclesWith(name, run.mainStartedMillis())
            - run.log().cyclesWith(name, run.restedMillis());
    long unnamed = run.count("Pause Other") + run.count("Pause Remark or Cleanup");
    assertThat(run.count(name))
        .as(name)
        .isBetween(inMain - 1 - unnamed, run.log().cyclesWith(name, 0) + 1);
  }

  private static void assertTrouble(PhaseRun run) {
    GcLog log = run.outcome().gcLog();
    long requested =
        log.pauses().stream().filter(pause -> pause.name().contains("Full (System.gc")).count();
    Map<String, Long> logged =
        Map.of(
            "stalls", log.stalls(),
            "degenerated", log.degenerated(),
            "full", log.full() - requested,
            "evacuationFailures", log.evacuationFailures());
    boolean missedSome = run.notes().contains("not listening");
    logged.forEach(
        (name, count) -> {
          JsonNode reported = run.report().get("trouble").get(name);
          if (!reported.isNull()) {
            assertThat(reported.asLong()).as(name).isBetween(missedSome ? 0 : count, count);
          }
        });
  }

  private static void assertTree(PhaseRun run) {
    assertThat(run.count("Total Pauses (G)")).isBetween(1L, run.count("Total Pauses (N)"));
    assertThat(run.report().get("phases").findValuesAsText("id"))
        .doesNotHaveDuplicates()
        .anyMatch(id -> id.matches("(Pause|Concurrent) .*/.*"));
    if (run.report().get("collector").asText().equals("g1")) {
      assertThat(run.rows("ObjCopy").get(0).at("/workers/sumMillis").asDouble()).isPositive();
    }
  }

  /** Returns by what share each longer phase's total differs from the log's, beyond a slack. */
  private static Map<String, Double> deviations(PhaseRun run, double slackMillis) {
    Map<String, Double> deviations = new TreeMap<>();
    for (String name : run.log().names()) {
      List<LoggedPhases.Occurrence> logged = run.log().of(name);
      // Concurrent phases that ended before Flight Recorder ran are not in the report.
      long early =
          logged.stream().filter(each -> each.endEpochMillis() < run.mainStartedMillis()).count();
      long skipped = Math.max(0, Math.min(early, logged.size() - run.count(name)));
      double millis =
          logged.stream().skip(skipped).mapToDouble(LoggedPhases.Occurrence::millis).sum();
      if (millis > LEAST_COMPARED_MILLIS && (name.startsWith("Pause") || run.count(name) > 0)) {
        double share = Math.max(0, Math.abs(run.totalMillis(name) - millis) - slackMillis) / millis;
        deviations.put(name, Math.round(share * 10_000) / 10_000.0);
      }
    }
    return deviations;
  }
}
