package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.GcLog;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.workload.HardCases;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each run lasts for a number of collections, so that a slow machine changes no count. */
@Isolated
class G1IT {
  private static final String JDKS = "dev.allocpacer.it.harness.Jdk#all";
  private static final String DEFAULT_FLAGS = "0 0.0";
  private static final String CLEANUP = "Pause Cleanup";
  private static final int MARKINGS = 24;
  private static final Pattern YOUNG_PAUSE = Pattern.compile("Pause Young.*->(\\d+)M");
  private static final int FREE_PAUSES = 8;

  private static Fork service(Jdk jdk) {
    return Fork.on(jdk).gc(Gc.G1).heap("256m").gcLog().main(G1Load.class);
  }

  private static Child startPaced(Fork fork, String option) {
    Child jvm = fork.agentWithReport("state-dir=state", option).start();
    jvm.awaitLine("flags=");
    awaitAgent(jvm);
    return jvm;
  }

  private static void awaitAgent(Child jvm) {
    jvm.awaitThat(
        "the agent's start",
        () -> {
          String[] files = jvm.folder().resolve("state").toFile().list();
          return files != null && files.length > 0;
        });
  }

  private static void order(Child jvm, String order, String what, BooleanSupplier done) {
    jvm.send(order);
    jvm.awaitThat(what, done);
  }

  private static Outcome exit(Child jvm) {
    jvm.send("exit");
    return jvm.await().succeeded();
  }

  private static boolean hasDefaultFlags(Child jvm) {
    List<String> shown = jvm.linesAfter("flags=");
    return shown.get(shown.size() - 1).equals(DEFAULT_FLAGS);
  }

  private static List<GcLog.Pause> periodicPauses(GcLog log) {
    return log.pauses().stream().filter(pause -> pause.name().contains("Periodic")).toList();
  }

  private static GcLog sinceSteered(GcLog log) {
    List<GcLog.Pause> periodic = periodicPauses(log);
    long fromMillis = periodic.isEmpty() ? Long.MAX_VALUE : periodic.get(0).endEpochMillis();
    return log.between(fromMillis, Long.MAX_VALUE);
  }

  private static double fullPerYoungCollection(GcLog log) {
    return (double) log.full() / log.pauses("Pause Young");
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void anOverloadIsSteeredClearOfFullCollectionsAndTheFlagsComeBack(Jdk jdk) {
    GcLog unpaced;
    try (Child jvm = service(jdk).start()) {
      order(jvm, "promote", "full collections", () -> jvm.gcLog().full() >= 5);
      unpaced = exit(jvm).gcLog();
    }
    Outcome paced;
    try (Child jvm = startPaced(service(jdk), "steer-gc=true")) {
      order(
          jvm, "promote", "markings", () -> sinceSteered(jvm.gcLog()).pauses(CLEANUP) >= MARKINGS);
      order(jvm, "rest", "the agent to let go", () -> isIdle(jvm));
      paced = exit(jvm);
    }
    JsonNode report = paced.report();
    GcLog steered = sinceSteered(paced.gcLog());
    assertThat(fullPerYoungCollection(steered)).isLessThan(fullPerYoungCollection(unpaced) / 5);
    assertThat(steered.pauses("Pause Young (Mixed)")).isGreaterThan(MARKINGS);
    assertThat(Reports.waits(report, "batch-#")).isPositive();
    assertThat(Reports.shareOfWaitingBesides(report, "batch-#", "main")).isGreaterThan(0.99);
    assertThat(report.get("notes").toString()).contains("asked G1 to collect early");
    assertThat(report.get("forecasts").findValuesAsText("name"))
        .contains("Survival ratio", "Mixed pause", "Remark pause");
    assertThat((double) markingsFollowed(report))
        .isBetween(0.95 * paced.gcLog().pauses(CLEANUP), 1.05 * paced.gcLog().pauses(CLEANUP));
  }

  /** At a load average of 0 the flags are also at their defaults between two requests. */
  private static boolean isIdle(Child jvm) {
    List<GcLog.Line> lines = jvm.gcLog().lines();
    long quietMillis = System.currentTimeMillis() - lines.get(lines.size() - 1).epochMillis();
    return hasDefaultFlags(jvm) && quietMillis > 1500;
  }

  /** The first marking has no forecast to score. */
  private static long markingsFollowed(JsonNode report) {
    for (JsonNode forecast : report.get("forecasts")) {
      if (forecast.get("name").asText().equals("Cycle duration")) {
        return forecast.get("count").asLong() + 1;
      }
    }
    return 0;
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void directBuffersAreCleanedWithoutExplicitCollectionsUntilTheDetach(Jdk jdk) {
    Fork fork = service(jdk).flags("-XX:MaxDirectMemorySize=64m", "-XX:+DisableExplicitGC");
    try (Child jvm = startPaced(fork, "steer-gc=true")) {
      order(jvm, "direct", "cleanings", () -> jvm.gcLog().pauses(CLEANUP) >= 4);
      jvm.send("rest");
      Fork.on(jdk).cli("detach", Long.toString(jvm.pid())).run().succeeded();
      jvm.awaitThat("the flags' own values", () -> hasDefaultFlags(jvm));
      Outcome outcome = exit(jvm);
      assertThat(outcome.jsonLine().get("errors").asInt()).isZero();
      assertThat(outcome.gcLog().full()).isZero();
      assertThat(periodicPauses(outcome.gcLog())).hasSizeGreaterThanOrEqualTo(4);
      assertThat(Reports.causes(outcome.report())).containsExactly("direct-memory");
    }
  }

  @Test
  void withoutSteerGcNoFlagIsTouched() {
    try (Child jvm = startPaced(service(Jdk.newest()), "steer-gc=false")) {
      order(jvm, "promote", "young collections", () -> jvm.gcLog().pauses("Pause Young") >= 120);
      assertThat(exit(jvm).report().at("/pacing/waits").asLong()).isPositive();
      assertThat(jvm.linesAfter("flags=")).containsExactly(DEFAULT_FLAGS);
    }
  }

  @Test
  void aFlagThatTheUserSetIsLeftAlone() {
    Fork fork = service(Jdk.newest()).flags("-XX:G1PeriodicGCInterval=600000");
    try (Child jvm = startPaced(fork, "steer-gc=true")) {
      order(jvm, "promote", "young collections", () -> jvm.gcLog().pauses("Pause Young") >= 120);
      assertThat(exit(jvm).report().get("notes").toString()).contains("leaves their flags alone");
      assertThat(jvm.linesAfter("flags=")).containsExactly("600000 0.0");
    }
  }

  /** Tells whether garbage alone has brought about the last few collections of a full heap. */
  private static boolean runsFreely(GcLog log) {
    List<Matcher> pauses =
        log.lines().stream()
            .map(line -> YOUNG_PAUSE.matcher(line.message()))
            .filter(Matcher::find)
            .toList();
    return pauses.size() > FREE_PAUSES
        && pauses.subList(pauses.size() - FREE_PAUSES, pauses.size()).stream()
            .allMatch(
                pause ->
                    !pause.group().contains("Periodic") && Integer.parseInt(pause.group(1)) > 540);
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void aFullHeapThatCopesIsLeftAlone(Jdk jdk) {
    Fork fork = Fork.on(jdk).gc(Gc.G1).heap("640m").gcLog().agentWithReport("state-dir=state");
    fork.property("warmup", 0).property("seconds", 600);
    Outcome outcome;
    try (Child jvm = fork.main(HardCases.class, "full-but-fine").start()) {
      awaitAgent(jvm);
      jvm.awaitThat("the loaded heap to run freely", () -> runsFreely(jvm.gcLog()));
      outcome = jvm.terminate();
    }
    // Data that has only just been loaded may be tested, once, for being a backlog.
    assertThat(outcome.report().get("episodes").findValuesAsText("reason"))
        .hasSizeLessThanOrEqualTo(2)
        .isSubsetOf("live data was filling the heap", "");
    assertThat(outcome.report().at("/status/state").asText()).isNotEqualTo("pacing");

    assertThat(outcome.report().findValues("pausedMillis"))
        .isNotEmpty()
        .allMatch(millis -> millis.asLong() < outcome.report().get("atMillis").asLong());
  }
}
