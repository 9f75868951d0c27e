package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.GcLog;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each reason to slow heavy allocators down reaches them from a real collector. The simulator tests
 * how well the rate is chosen, and the scorecard measures what it gains.
 */
class RateIT {
  static Stream<Arguments> concurrentCollectors() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of(Gc.ZGC, Gc.ZGC_GENERATIONAL, Gc.SHENANDOAH, Gc.SHENANDOAH_GENERATIONAL)
                    .filter(gc -> gc.isIn(jdk))
                    .map(gc -> Arguments.of(jdk, gc)));
  }

  /** One collector thread cannot keep up with two threads that replace a third of the heap. */
  private static Fork outrun(Jdk jdk, Gc gc) {
    return Fork.on(jdk).gc(gc).flags("-XX:ConcGCThreads=1");
  }

  private static void assertOnlyBatchThreadsWaited(JsonNode report, String cause) {
    assertThat(Reports.causes(report)).containsExactly(cause);
    assertThat(Reports.waits(report, "batch-#")).isPositive();
    assertThat(Reports.waits(report, "request-#")).isZero();
  }

  @ParameterizedTest
  @MethodSource("concurrentCollectors")
  void batchThreadsThatOutrunTheCollectorWaitAndTheLightThreadDoesNot(Jdk jdk, Gc gc) {
    try (Child jvm = BatchService.start(outrun(jdk, gc), "tolerance=0ms")) {
      jvm.send("promote");
      jvm.awaitLine(BatchService.WAITED);
      jvm.awaitLine(BatchService.PRESSURE);

      assertOnlyBatchThreadsWaited(BatchService.exit(jvm).report(), "heap");
    }
  }

  @Test
  void theShenandoahPolicySetsUpEachPhaseAndTaxesAllocation() {
    assumeTrue(Gc.SHENANDOAH.isIn(Jdk.newest()));
    Fork fork = outrun(Jdk.newest(), Gc.SHENANDOAH);
    try (Child jvm = BatchService.start(fork, "policy=shenandoah", "log=info")) {
      jvm.send("promote");
      jvm.awaitLine(BatchService.WAITED);
      for (String phase : List.of("Mark", "Evacuation", "Update Refs")) {
        jvm.awaitThat(phase, () -> jvm.stderr().contains("Pacer for " + phase + ". "));
      }

      JsonNode report = BatchService.exit(jvm).report();
      assertThat(report.get("maxDelayMillis").asDouble()).isEqualTo(10);
      assertThat(Reports.waits(report, "batch-#")).isPositive();
    }
  }

  @Test
  void anOverheadTargetSlowsTheHeavyAllocatorsOnParallel() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.PARALLEL);
    try (Child jvm = BatchService.start(fork, "max-gc-overhead=2%", "max-delay=5ms")) {
      jvm.send("promote");
      jvm.awaitLine(BatchService.WAITED);

      assertOnlyBatchThreadsWaited(BatchService.exit(jvm).report(), "gc-overhead");
    }
  }

  @Test
  void heavyUsersOfDirectMemoryWaitWhileZgcCleans() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.ZGC).flags("-XX:MaxDirectMemorySize=32m");
    try (Child jvm = BatchService.start(fork)) {
      jvm.send("direct");
      jvm.awaitThat("two cleanings", () -> requestedCollections(jvm.gcLog()) >= 2);

      Outcome outcome = BatchService.exit(jvm);
      assertThat(jvm.linesAfter(BatchService.ERROR)).isEmpty();
      assertThat(outcome.report().at("/directMemory/cleanings").asLong()).isPositive();
      assertOnlyBatchThreadsWaited(outcome.report(), "direct-memory");
    }
  }

  /** Counts those that have ended, whose line gives the heap's use before and after. */
  private static long requestedCollections(GcLog log) {
    return log.lines().stream()
        .filter(line -> line.message().matches(".*\\(System.gc\\(\\)\\) .*->.*"))
        .count();
  }
}
