package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.GcLog;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The agent steers a real G1 by its two periodic flags, where it may, and gives them back. */
class G1IT {
  private static final String JDKS = "dev.allocpacer.it.harness.Jdk#all";
  private static final String DEFAULT_FLAGS = "0 0.0";
  private static final String CLEANUP = "Pause Cleanup";

  /** Without the agent, dead direct buffers soon fill this limit, and allocation fails. */
  private static Fork shortOfDirectMemory(Jdk jdk) {
    return Fork.on(jdk)
        .gc(Gc.G1)
        .flags("-XX:MaxDirectMemorySize=32m", "-XX:+DisableExplicitGC", "-Xmn128m");
  }

  private static void awaitDefaultFlags(Child jvm) {
    jvm.awaitThat(
        "the flags' own values",
        () -> {
          List<String> shown = jvm.linesAfter("flags=");
          return shown.get(shown.size() - 1).equals(DEFAULT_FLAGS);
        });
  }

  private static long periodicPauses(GcLog log) {
    return log.pauses().stream().filter(pause -> pause.name().contains("Periodic")).count();
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void whileBatchThreadsWaitG1IsAskedToCollectAndItsCyclesAreFollowed(Jdk jdk) {
    try (Child jvm = BatchService.start(Fork.on(jdk).gc(Gc.G1), "tolerance=0ms")) {
      jvm.send("promote");
      jvm.awaitLine(BatchService.WAITED);
      jvm.awaitThat("a requested pause", () -> periodicPauses(jvm.gcLog()) > 0);
      long markings = jvm.gcLog().pauses(CLEANUP);
      jvm.awaitThat("more markings", () -> jvm.gcLog().pauses(CLEANUP) >= markings + 6);
      jvm.send("rest");
      awaitDefaultFlags(jvm);

      JsonNode report = BatchService.exit(jvm).report();
      assertThat(Reports.waits(report, "batch-#")).isPositive();
      assertThat(report.get("notes").toString()).contains("asked G1 to collect early");
      assertThat(report.get("forecasts").findValuesAsText("name"))
          .contains("Survival ratio", "Mixed pause", "Remark pause", "Cycle duration");
    }
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void directBuffersAreCleanedWithoutExplicitCollectionsUntilTheDetach(Jdk jdk) {
    try (Child jvm = BatchService.start(shortOfDirectMemory(jdk), "state-dir=state")) {
      jvm.send("direct");
      jvm.awaitThat("cleanings", () -> periodicPauses(jvm.gcLog()) >= 3);
      jvm.send("rest");
      assertThat(jvm.linesAfter(BatchService.ERROR)).isEmpty();
      Fork.on(jdk).cli("detach", Long.toString(jvm.pid())).run().succeeded();
      awaitDefaultFlags(jvm);

      Outcome outcome = BatchService.exit(jvm);
      assertThat(outcome.gcLog().full()).isZero();
      assertThat(Reports.causes(outcome.report())).containsExactly("direct-memory");
    }
  }

  @Test
  void withoutSteerGcNoFlagIsTouched() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.G1);
    try (Child jvm = BatchService.start(fork, "steer-gc=false", "tolerance=0ms")) {
      jvm.send("promote");
      jvm.awaitLine(BatchService.WAITED);
      long pauses = jvm.gcLog().pauses().size();
      jvm.awaitThat("more pauses", () -> jvm.gcLog().pauses().size() >= pauses + 10);

      assertThat(BatchService.exit(jvm).report().at("/pacing/waits").asLong()).isPositive();
      assertThat(jvm.linesAfter("flags=")).containsExactly(DEFAULT_FLAGS);
    }
  }

  @Test
  void aFlagThatTheUserSetIsLeftAloneEvenWhereThatEndsInAnError() {
    Fork fork = shortOfDirectMemory(Jdk.newest()).flags("-XX:G1PeriodicGCInterval=600000");
    try (Child jvm = BatchService.start(fork)) {
      jvm.send("direct");
      jvm.awaitLine(BatchService.ERROR);

      assertThat(BatchService.exit(jvm).report().get("notes").toString())
          .contains("leaves their flags alone");
      assertThat(jvm.linesAfter("flags=")).containsExactly("600000 0.0");
    }
  }
}
