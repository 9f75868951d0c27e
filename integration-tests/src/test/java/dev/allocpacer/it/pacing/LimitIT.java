package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A busy machine only slows threads down, so these tests bound what a limit lets through from
 * above.
 */
class LimitIT {
  private static final int MB_PER_SECOND = 40;

  /** A limit lets this much of its rate through at once. */
  private static final double BURST_SECONDS = 0.1;

  @Test
  void aLimitHoldsFewOrManyThreadsWithSmallOrLargeArraysToItsRate() {
    List<String> groups = List.of("fewSmall", "manySmall", "fewLarge", "manyLarge");
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.SERIAL).heap("256m");
    String limits =
        groups.stream()
            .map(group -> group + "*:" + MB_PER_SECOND + "MB/s")
            .collect(Collectors.joining(";"));
    // Two hundred threads that each take 4 MB at a time have their turn every 20 seconds.
    fork.agent("limit=" + limits, "max-delay=10min", "report=none");
    fork.main(
        Capped.class,
        "fewSmall:2:100",
        "manySmall:200:100",
        "fewLarge:2:4194304",
        "manyLarge:200:4194304");
    JsonNode result = fork.run().succeeded().jsonLine();

    for (String group : groups) {
      assertThat(result.get(group).asDouble() / (1 << 20))
          .as(group)
          .isPositive()
          .isLessThan(allowedMegabytes(MB_PER_SECOND, result));
    }
    assertThat(result.get("controllerBytes").asLong()).isZero();
  }

  /** Threads pay in pieces, so they may be a tenth ahead of the rate. */
  private static double allowedMegabytes(int mbPerSecond, JsonNode result) {
    return 1.1 * mbPerSecond * (result.get("seconds").asDouble() + BURST_SECONDS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"adaptive", "shenandoah"})
  void theControllersTicksAllocateNothingOnG1(String policy) {
    Fork fork = Fork.on(Jdk.oldest()).gc(Gc.G1).heap("64m");
    fork.agent("policy=" + policy, "limit=batch*:200MB/s", "report=none");
    JsonNode result = fork.main(Capped.class, "batch:2:1000").run().succeeded().jsonLine();

    assertThat(result.get("controllerBytes").asLong()).isZero();
  }

  @Test
  void lightRequestsInAHandlersOwnLoopDoNotPayForHeavyOnes() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.SERIAL).heap("128m");
    fork.agent("limit=handler-*:20MB/s", "report=none");
    JsonNode result = fork.main(Broker.class).run().succeeded().jsonLine();

    assertThat(result.get("parked").asInt()).isZero();
    assertThat(result.get("megabytes").asDouble()).isLessThan(allowedMegabytes(20, result));
  }

  @Test
  void aLocksHolderWaitsOnlyAfterLeavingIt() {
    for (Jdk jdk : Jdk.all()) {
      Fork fork = Fork.on(jdk).agent("limit=work:100KB/s", "max-delay=5ms", "report=none");
      assertThat(fork.main(Locked.class).run().succeeded().stdout().lines())
          .as("%s", jdk)
          .hasSize(4)
          .containsOnly("inside false, afterwards true");
    }
  }

  @Test
  void manyVirtualThreadsFitASmallHeapAndOnlyUnpinnedOnesWait() {
    Assumptions.assumeTrue(Jdk.newest().version() >= 21);
    for (Jdk jdk : Jdk.all().stream().filter(each -> each.version() >= 21).toList()) {
      Fork fork = Fork.on(jdk).gc(Gc.SERIAL).heap("48m");
      fork.agentWithReport("limit=heavy-*:100KB/s", "limit=ForkJoinPool-*:1KB/s", "max-delay=1ms");
      JsonNode report = fork.main(Virtuals.class).run().succeeded().report();
      assertThat(Reports.waits(report, "heavy-pinned")).isZero();
      long free = Reports.waits(report, "heavy-free");
      long afterAMonitor = Reports.waits(report, "heavy-left");
      assertThat(free).isPositive();
      // A thread that could wait nowhere would still wait once, at its end.
      assertThat(afterAMonitor).isGreaterThan(1);
      assertThat(report.at("/pacing/waits").asLong()).isEqualTo(free + afterAMonitor);
    }
  }
}
