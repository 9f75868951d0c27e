package dev.allocpacer.it.phases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.GcLog;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.safety.InAgentsJvm;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the report against {@code -Xlog} of the same run, for each collector of each JDK. */
class PhasesAgainstLogIT {
  /** The report rounds each figure. */
  private static final double ROUNDING_MILLIS = 0.01;

  static Stream<Arguments> collectors() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                jdk.collectors().stream()
                    .filter(gc -> !gc.label().endsWith("pacer"))
                    .map(gc -> Arguments.of(jdk, gc)));
  }

  private static PhaseRun run(Jdk jdk, Gc gc, String phases, String... flags) {
    PhaseRun run = PhaseRun.of(PhaseRun.fork(jdk, gc, phases).flags(flags).main(Churn.class).run());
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
  void flightRecorderGivesTheLogsCountsAndItsOwnTimes(Jdk jdk, Gc gc) throws IOException {
    // This recording enables no event itself, and so holds just those that the agent reads.
    PhaseRun run =
        run(
            jdk,
            gc,
            "detailed",
            "-XX:StartFlightRecording=settings=none,filename=own.jfr",
            "-Xlog:jfr+startup=off");
    List<RecordedEvent> events =
        RecordingFile.readAllEvents(run.outcome().folder().resolve("own.jfr"));

    run.log().pauseNames().forEach(name -> assertPauseCount(run, name));
    assertTrouble(run);
    assertTree(run);
    assertTimes(run, aPhaseOf(gc), events);
  }

  static final class CollectsOften {
    static final int COLLECTIONS = 1500;
    static volatile Object garbage;

    public static void main(String[] args) {
      InAgentsJvm.awaitAgent();
      List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
      while (beans.stream().mapToLong(bean -> bean.getCollectionCount()).sum() < COLLECTIONS) {
        garbage = new byte[50_000];
      }
    }
  }

  @Test
  void aFloodOfYoungCollectionsIsCountedWithoutANotificationForEach() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.SERIAL).heap("64m").flags("-Xmn8m").gcLog();
    fork.agentWithReport("state-dir=none");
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

  private static String aPhaseOf(Gc gc) {
    return switch (gc) {
      case SERIAL, G1 -> "Phase 1: Mark live objects";
      case PARALLEL -> "Marking Phase";
      case ZGC, ZGC_GENERATIONAL -> "Concurrent Select Relocation Set";
      default -> "Concurrent marking roots";
    };
  }

  /** The log reads the clock apart from Flight Recorder, so its times differ on a busy machine. */
  private static void assertTimes(PhaseRun run, String phase, List<RecordedEvent> events) {
    Set<Integer> inMain =
        ofType(events, "jdk.GarbageCollection")
            .filter(event -> event.getStartTime().toEpochMilli() > run.mainStartedMillis())
            .filter(event -> event.getEndTime().toEpochMilli() < run.restedMillis())
            .map(event -> event.getInt("gcId"))
            .collect(Collectors.toSet());
    Predicate<RecordedEvent> isInMain = event -> inMain.contains(event.getInt("gcId"));
    List<RecordedEvent> ofPhase =
        ofType(events, "jdk.GCPhase(Pause|Concurrent).*")
            .filter(event -> event.getString("name").equals(phase))
            .toList();
    // The agent's recording may have begun before the other one.
    boolean collectedEarly =
        !run.outcome().gcLog().between(0, run.mainStartedMillis()).pauses().isEmpty();
    long earlyMillis =
        collectedEarly
            ? run.mainStartedMillis() - run.report().at("/jvm/startEpochMillis").asLong()
            : 0;

    assertThat(run.totalMillis("Total Pauses (N)"))
        .isGreaterThan(
            millis(ofType(events, "jdk.GCPhasePause").filter(isInMain)) - ROUNDING_MILLIS);
    assertThat(ofPhase).as(phase).anyMatch(isInMain);
    assertThat(run.totalMillis(phase))
        .as(phase)
        .isBetween(
            millis(ofPhase.stream().filter(isInMain)) - ROUNDING_MILLIS,
            millis(ofPhase.stream()) + earlyMillis + ROUNDING_MILLIS);
  }

  private static Stream<RecordedEvent> ofType(List<RecordedEvent> events, String pattern) {
    return events.stream().filter(event -> event.getEventType().getName().matches(pattern));
  }

  private static double millis(Stream<RecordedEvent> events) {
    return events.mapToLong(event -> event.getDuration().toNanos()).sum() / 1e6;
  }
}
