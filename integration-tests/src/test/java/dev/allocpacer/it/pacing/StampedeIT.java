package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.workload.Stampede;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Heavy requests that do not fit in the heap together, with default options and flags. */
@Isolated
class StampedeIT {
  static Stream<Arguments> collectors() {
    return Stream.concat(
        Jdk.all().stream().map(jdk -> Arguments.of(jdk, Gc.G1)),
        Stream.of(Gc.SERIAL, Gc.ZGC).map(gc -> Arguments.of(Jdk.newest(), gc)));
  }

  private static Outcome stampede(Jdk jdk, Gc gc, String export) {
    Fork fork = Fork.on(jdk).gc(gc).flags("-Xmx512m").gcLog().agentWithReport();
    return fork.property("export", export)
        .property("seconds", 5)
        .main(Stampede.class)
        .run()
        .succeeded();
  }

  /** Unpaced, no export ends, and there are dozens of full collections. */
  @ParameterizedTest
  @MethodSource("collectors")
  void exportsQueueAndNothingFails(Jdk jdk, Gc gc) {
    Outcome outcome = stampede(jdk, gc, "retain");
    JsonNode line = outcome.jsonLine();
    assertThat(
            line.get("ooms").asLong()
                + line.get("exports_failed").asLong()
                + line.get("requests_failed").asLong())
        .isZero();
    assertThat(line.get("batch_ops_per_s").asDouble()).isPositive();
    // Serial has no other way to free what an export has left in the old generation.
    assertThat(outcome.gcLog().full()).isLessThanOrEqualTo(gc == Gc.SERIAL ? 16 : 4);
    assertThat(Reports.causes(outcome.report())).contains("turn");
  }

  @Test
  void exportsThatKeepOnePageAreSoonLetGo() {
    Outcome outcome = stampede(Jdk.newest(), Gc.G1, "stream");
    assertThat(outcome.jsonLine().get("ooms").asLong()).isZero();
    assertThat(outcome.gcLog().full()).isZero();
    // Held one by one, seven threads would each wait for all of the five seconds.
    assertThat(outcome.report().at("/pacing/waitedMillis").asDouble()).isLessThan(7 * 5000 / 2.0);
  }
}
