package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Isolated
class LimitIT {
  /** Two hundred threads that each take 16 MB at a time need a turn every 16 seconds. */
  @ParameterizedTest
  @CsvSource({"2, 100, 500ms", "200, 100, 500ms", "2, 16777216, 500ms", "200, 16777216, 30s"})
  void aLimitHoldsItsThreadsToItsRate(String threads, String size, String maxDelay) {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.SERIAL).heap("256m");
    fork.agent("limit=batch-*:200MB/s", "max-delay=" + maxDelay, "report=none");
    JsonNode result = fork.main(Capped.class, threads, size, "2").run().succeeded().jsonLine();
    assertThat(result.get("mbPerSecond").asDouble()).isBetween(100.0, 220.0);
  }

  @ParameterizedTest
  @CsvSource({"adaptive, G1", "adaptive, SERIAL", "shenandoah, G1"})
  void theControllersTicksAllocateNothing(String policy, Gc gc) {
    Fork fork = Fork.on(Jdk.oldest()).gc(gc).heap("64m");
    fork.agent("policy=" + policy, "limit=batch-*:200MB/s", "report=none");
    JsonNode result = fork.main(Capped.class, "2", "100", "2").run().succeeded().jsonLine();
    // The median leaves out a call that the JVM links once.
    assertThat(result.get("controllerBytes").asLong()).isZero();
  }

  @Test
  void lightRequestsInAHandlersOwnLoopDoNotPayForHeavyOnes() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.SERIAL).heap("128m");
    fork.agent("limit=handler-*:20MB/s", "report=none");

    JsonNode result = fork.main(Broker.class).run().succeeded().jsonLine();

    assertThat(result.get("parked").asInt()).as("of 200").isLessThan(4);
    assertThat(result.get("mbPerSecond").asDouble()).isBetween(10.0, 23.0);
  }

  @Test
  void aLocksHolderWaitsOnlyAfterLeavingIt() {
    for (Jdk jdk : Jdk.all()) {
      Fork fork = Fork.on(jdk).agent("limit=work:5MB/s", "report=none");
      assertThat(fork.main(Locked.class).run().succeeded().stdout().lines())
          .as("%s", jdk)
          .hasSize(4)
          .containsOnly("inside false, afterwards true");
    }
  }

  @Test
  void aMillionVirtualThreadsFitASmallHeapAndOnlyUnpinnedOnesWait() {
    Assumptions.assumeTrue(Jdk.newest().version() >= 21);
    for (Jdk jdk : Jdk.all().stream().filter(each -> each.version() >= 21).toList()) {
      Fork fork = Fork.on(jdk).gc(Gc.SERIAL).heap("48m");
      fork.agentWithReport("limit=heavy-*:10MB/s", "limit=ForkJoinPool-*:1KB/s");
      JsonNode report = fork.main(Virtuals.class).run().succeeded().report();
      assertThat(Reports.waits(report, "heavy-pinned")).isZero();
      assertThat(Reports.waits(report, "heavy-free"))
          .isPositive()
          .isEqualTo(report.at("/pacing/waits").asLong());
    }
  }
}
