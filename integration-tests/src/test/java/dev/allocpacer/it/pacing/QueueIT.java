package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Heavy tasks queue in a real JVM when they do not fit together, and only then. */
class QueueIT {
  /** A task that is held wrongly outlasts the fork's time limit, and so fails its test. */
  private static final String NO_WAY_OUT = "max-queue-time=10min";

  static Stream<Arguments> threads() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of("platform", "virtual")
                    .filter(kind -> kind.equals("platform") || jdk.version() >= 21)
                    .map(kind -> Arguments.of(jdk, kind)));
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "ZGC", "SHENANDOAH"})
  void tasksThatFitTogetherNeverWait(Gc gc) {
    assumeTrue(gc.isIn(Jdk.newest()));
    // All that they ever allocate fits too, so no collector can fall behind, however slow it is.
    Fork fork = Fork.on(Jdk.newest()).gc(gc).heap("256m").agentWithReport(NO_WAY_OUT);
    Outcome outcome = fork.main(Exports.class, "fit", "platform").run().succeeded();

    assertThat(outcome.stdout().lines()).hasSize(12);
    assertThat(outcome.report().at("/pacing/waits").asLong()).isZero();
  }

  @ParameterizedTest
  @MethodSource("threads")
  void aTaskThatDoesNotFitWaitsForTheOlderOneWhileLightWorkGoesOn(Jdk jdk, String threads) {
    Fork fork = Fork.on(jdk).gc(Gc.SERIAL).heap("128m").flags("-Xmn12m");
    // The agent looks at virtual threads only if they allocate fast, or if there is a limit.
    String limit = threads.equals("virtual") ? "limit=nobody:1MB/s" : "limit=none";
    Outcome outcome =
        fork.agentWithReport(NO_WAY_OUT, limit)
            .main(Exports.class, "crowd", threads)
            .run()
            .succeeded();

    assertThat(outcome.stdout().lines())
        .hasSize(3)
        .startsWith("the light task waited " + Duration.ZERO);
    assertThat(Reports.causes(outcome.report())).containsExactly("turn");
  }

  @ParameterizedTest
  @MethodSource("threads")
  void maxConcurrentHoldsHeavyTasksInAnEmptyHeapButNoLightOneOfTheirName(Jdk jdk, String threads) {
    Fork fork =
        Fork.on(jdk)
            .heap("256m")
            .agentWithReport(NO_WAY_OUT, "max-concurrent=export:" + Exports.SLOTS);
    Outcome outcome = fork.main(Exports.class, "slots", threads).run().succeeded();

    assertThat(outcome.stdout().lines())
        .startsWith("the light task waited " + Duration.ZERO, "loaded at once " + Exports.SLOTS)
        .hasSize(2 + 5);
    assertThat(Reports.waits(outcome.report(), "export")).isGreaterThanOrEqualTo(5 - Exports.SLOTS);
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void twoJobsThatWaitForEachOtherBothFinish(Gc gc) {
    Fork fork = Fork.on(Jdk.newest()).gc(gc).heap("256m").agentWithReport(NO_WAY_OUT);
    Outcome outcome = fork.main(Exports.class, "stages", "platform").run().succeeded();

    List<String> lines = outcome.stdout().lines().toList();
    assertThat(lines).hasSize(2);
    // A job that was held anew whenever the other had filled their queue would wait this often.
    long fillings =
        Long.parseLong(lines.get(0).replace("exported ", "")) / Exports.STAGE_QUEUE_ROWS;
    assertThat(outcome.report().at("/pacing/waits").asLong()).isLessThan(fillings / 10);
  }

  @Test
  void abortRefusesAnArrayThatCannotFitAndNoneThatFitsOnceGarbageIsGone() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.G1).heap("256m").agentWithReport("abort=export");
    Outcome outcome = fork.main(Exports.class, "arrays", "platform").run().succeeded();

    assertThat(outcome.stdout().lines())
        .hasSize(3)
        .startsWith("allocated", "allocated")
        .last()
        .asString()
        .startsWith("allocpacer:");
    assertThat(outcome.report().at("/taskMemory/aborted").asLong()).isOne();
  }

  /** The one real overload, with default options. Unpaced, it ends in an OutOfMemoryError. */
  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void aStampedeOnG1EndsWithNoError(Jdk jdk) {
    Fork fork = Fork.on(jdk).gc(Gc.G1).heap("512m").gcLog().agentWithReport();
    Outcome outcome = fork.main(Exports.class, "stampede", "platform").run().succeeded();

    assertThat(outcome.stdout().lines()).hasSize(12);
    assertThat(Reports.causes(outcome.report())).contains("turn");
  }
}
