package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.GcLog;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.workload.HardCases;
import dev.allocpacer.it.workload.NoisyNeighbour;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Isolated
class OverloadIT {
  private static final int WARM_UP_SECONDS = 4;

  static Stream<Arguments> concurrentCollectors() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of(Gc.ZGC, Gc.SHENANDOAH, Gc.SHENANDOAH_GENERATIONAL)
                    .filter(gc -> gc.isIn(jdk))
                    .map(gc -> Arguments.of(jdk, gc)));
  }

  private static Fork overloaded(Jdk jdk, Gc gc, String... options) {
    Fork fork = Fork.on(jdk).gc(gc).heap("640m").gcLog().agentWithReport(options);
    return fork.property("warmup", WARM_UP_SECONDS).property("seconds", 3);
  }

  private static GcLog afterWarmUp(Outcome outcome) {
    JsonNode result = outcome.jsonLine();
    return outcome
        .gcLog()
        .between(result.get("from_epoch_ms").asLong(), result.get("to_epoch_ms").asLong());
  }

  /** Unpaced, these three seconds hold hundreds of stalls or about ten long pauses. */
  @ParameterizedTest
  @MethodSource("concurrentCollectors")
  void batchThreadsWaitInsteadOfTheCollectorFallingBehind(Jdk jdk, Gc gc) {
    Outcome outcome = overloaded(jdk, gc).main(NoisyNeighbour.class).run().succeeded();
    GcLog log = afterWarmUp(outcome);
    assertThat(log.stalls()).isLessThan(20);
    assertThat(log.degenerated() + log.full()).isLessThan(3);
    assertThat(Reports.shareOfWaiting(outcome.report(), "batch-#")).isGreaterThan(0.99);
  }

  @Test
  void theShenandoahPolicySetsUpEachPhaseAndTaxesEveryThread() {
    Jdk jdk = Jdk.newest();
    Assumptions.assumeTrue(Gc.SHENANDOAH.isIn(jdk));
    Outcome outcome =
        overloaded(jdk, Gc.SHENANDOAH, "policy=shenandoah", "log=info")
            .property("warmup", 1)
            .main(NoisyNeighbour.class)
            .run()
            .succeeded();
    assertThat(outcome.stderr())
        .contains("Pacer for Mark. ", "Pacer for Evacuation. ", "Pacer for Update Refs. ");
    assertThat(outcome.report().get("maxDelayMillis").asDouble()).isEqualTo(10);
    assertThat(Reports.waits(outcome.report(), "batch-#")).isPositive();
  }

  @Test
  void anOverheadTargetSlowsTheHeavyAllocatorsOnParallel() {
    Outcome outcome =
        overloaded(Jdk.newest(), Gc.PARALLEL, "max-gc-overhead=10%")
            .property("warmup", 1)
            .main(NoisyNeighbour.class)
            .run()
            .succeeded();
    assertThat(Reports.causes(outcome.report())).containsExactly("gc-overhead");
    // The main thread is heavy while it fills the cache, and may rightly wait then.
    assertThat(Reports.shareOfWaitingBesides(outcome.report(), "batch-#", "main"))
        .isGreaterThan(0.99);
  }

  @ParameterizedTest
  @EnumSource(names = {"ZGC", "SHENANDOAH", "G1"})
  void nobodyWaitsOnAHealthyHeap(Gc gc) {
    for (Jdk jdk : Jdk.all().stream().filter(gc::isIn).toList()) {
      Fork fork = Fork.on(jdk).gc(gc).flags("-Xmx4g").agentWithReport().property("hogs", 0);
      fork.property("warmup", 0).property("seconds", 1);
      JsonNode report = fork.main(NoisyNeighbour.class).run().succeeded().report();
      assertThat(report.at("/pacing/waits").asLong()).isZero();
      assertThat(report.at("/status/state").asText()).isEqualTo("idle");
    }
  }

  @Test
  void heavyUsersOfDirectMemoryWaitForCleaning() {
    Outcome outcome =
        overloaded(Jdk.newest(), Gc.ZGC)
            .flags("-XX:MaxDirectMemorySize=128m")
            .property("warmup", 1)
            .main(HardCases.class, "direct")
            .run()
            .succeeded();
    assertThat(Reports.causes(outcome.report())).contains("direct-memory");
    assertThat(outcome.report().at("/directMemory/cleanings").asLong()).isPositive();
    assertThat(Reports.shareOfWaiting(outcome.report(), "batch-#")).isGreaterThan(0.99);
  }

  @Tag("long")
  @Test
  void aLeakEndsInItsOutOfMemoryErrorWithTheAgentStandingDown() {
    Fork fork = Fork.on(Jdk.oldest()).gc(Gc.ZGC).heap("320m").agentWithReport();
    fork.property("liveMb", 50).property("leakEvery", 4);
    Outcome outcome = fork.main(HardCases.class, "leak").run().succeeded();
    assertThat(outcome.jsonLine().get("oom_after_s").isNumber()).isTrue();
    assertThat(outcome.agentLines()).singleElement().asString().contains("standing down", "leak");
  }

  @ParameterizedTest
  @CsvSource({"jetty, org.eclipse.jetty.server.Server", "tomcat, jakarta.servlet.http.HttpServlet"})
  void aHeavyRouteQueuesBeforeTheApplicationsCode(String server, String frame) {
    Fork fork = Fork.on(Jdk.oldest()).gc(Gc.ZGC).heap("256m").agent("report=none");
    fork.libraries("{jetty-*,slf4j-api,tomcat-embed-core,jakarta.annotation-api}");
    assertThat(fork.main(QueueingServer.class, server).run().succeeded().stdout().lines())
        .containsExactly(frame);
  }

  @Test
  void heavyVirtualThreadsTakeTurns() {
    Assumptions.assumeTrue(Jdk.newest().version() >= 21);
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.ZGC).heap("256m").agentWithReport();
    JsonNode report = fork.main(VirtualExports.class).run().succeeded().report();
    assertThat(Reports.causes(report)).contains("turn");
  }

  @Test
  void aSharedPoolShedsHeavyRequestsAndItsLightOnesNeverWait() {
    Fork fork = Fork.on(Jdk.oldest()).gc(Gc.ZGC).heap("256m").agentWithReport();
    Outcome outcome = fork.main(SheddingService.class).run().succeeded();
    assertThat(outcome.jsonLine().get("refused").asLong()).isPositive();
    assertThat(outcome.jsonLine().get("lightWaitedNanos").asLong()).isZero();
    assertThat(Reports.waits(outcome.report(), "export")).isPositive();
  }
}
