package dev.allocpacer.it.routes;

import static dev.allocpacer.it.routes.Served.route;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Work follows its request through each of the JDK's ways to hand it over. */
class HandOverIT {
  private static final long BYTES = (long) FanOut.REQUESTS * FanOut.PIECES * FanOut.PIECE_BYTES;

  private static Outcome run(Jdk jdk, Class<?> program, String options) {
    Fork fork = Fork.on(jdk).gc(Gc.SERIAL).heap(Work.HEAP).agentWithReport(options, "log=debug");
    try (Child jvm = fork.main(program).start()) {
      new Served(jvm).awaitRoutes();
      jvm.send("start");
      return jvm.await().succeeded();
    }
  }

  /** A limit keeps the sites armed, so that a piece is held as soon as it turns heavy. */
  @Test
  void aHeldPieceGivesWayToLightWorkAndToTheRequestThatItWaitsFor() {
    String options = "max-concurrent=GET /heavy/*:1,max-queue-time=300s,limit=nobody:1GB/s";

    Outcome outcome = run(Jdk.oldest(), FullPool.class, options);

    assertThat(outcome.stdout()).contains("the light request is answered", "all are answered");
    assertThat(outcome.report().at("/pacing/deferrals").findValuesAsText("reason"))
        .contains("busy-pool");
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void piecesShareTheirRequestsRouteAndLimitWhileItLasts(Jdk jdk) {
    Outcome outcome = run(jdk, FanOut.class, "limit=GET /pool:4MB/s");

    JsonNode report = outcome.report();
    List<String> ways = new ArrayList<>(List.of("pool", "timer", "future", "fork", "chain"));
    if (jdk.version() >= 21) {
      ways.add("virtual");
    }
    for (String way : ways) {
      JsonNode route = route(report, "GET /" + way);
      assertThat(route.get("tasks").asInt()).as(way).isEqualTo(FanOut.REQUESTS);
      // A virtual thread's bytes are the sites' estimate.
      assertThat(route.get("allocatedBytes").asLong())
          .as(way)
          .isGreaterThan(way.equals("virtual") ? BYTES * 3 / 4 : BYTES);
    }
    assertThat(route(report, "GET /pool").get("waitedMillis").asDouble()).isPositive();
    assertThat(route(report, "GET /chain").get("waitedMillis").asDouble()).isZero();
    assertThat(route(report, "GET /outliving").get("largestTaskBytes").asLong())
        .isLessThan(FanOut.PIECE_BYTES);
    assertThat(outcome.stdout()).contains("cancelled work is gone").doesNotContain("is kept");
  }
}
