package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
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
  @MethodSource("threads")
  void aTaskThatDoesNotFitWaitsForTheOlderOneWhileLightWorkGoesOn(Jdk jdk, String threads) {
    Fork fork = Fork.on(jdk).gc(Gc.SERIAL).heap("128m").flags("-Xmn12m");
    Outcome outcome =
        fork.agentWithReport(NO_WAY_OUT).main(Exports.class, "crowd", threads).run().succeeded();

    assertThat(outcome.stdout().lines())
        .hasSize(3)
        .startsWith("the light task waited " + Duration.ZERO);
    assertThat(Reports.causes(outcome.report())).containsExactly("turn");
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
