package dev.allocpacer.it.routes;

import static dev.allocpacer.it.routes.Served.route;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RouteOptionsIT {
  private static final Server SERVER = Server.JDK;
  private static final String ONE_AT_A_TIME = "max-concurrent=*/heavy:1";

  private static Served start(String... options) {
    return Served.start(
        Served.fork(Jdk.oldest()).agentWithReport(String.join(",", options), "log=debug"));
  }

  private static int open(Served served) {
    int port = SERVER.startIn(served.jvm());
    served.awaitRoutes();
    return port;
  }

  @Test
  void aRequestThatIsNotAdmittedWithinMaxQueueTimeIsRefused() {
    try (Served served = start("shed=GET /*/heavy", ONE_AT_A_TIME, "max-queue-time=2s")) {
      int port = open(served);
      CompletableFuture<Boolean> holding = served.occupy(new Client(SERVER, port));

      assertThat(new Client(SERVER, port).heavy()).isFalse();
      served.release();
      assertThat(holding.join()).isTrue();

      assertThat(served.heavies()).isEqualTo(Served.FIRST_HEAVIES + 1);
      JsonNode heavy = route(served.exit().report(), SERVER.heavyRoute());
      assertThat(heavy.get("shed").asInt()).isOne();
      assertThat(heavy.get("waitedMillis").asDouble()).isGreaterThan(1900);
    }
  }

  @Test
  void observingCountsWhatWouldBeRefusedAndRefusesNothing() {
    try (Served served = start("shed=*", ONE_AT_A_TIME, "mode=observe")) {
      int port = open(served);
      List<CompletableFuture<Boolean>> requests = new ArrayList<>();
      requests.add(served.occupy(new Client(SERVER, port)));
      while (requests.size() < Servers.THREADS) {
        requests.add(served.hold(new Client(SERVER, port)));
      }
      served.release();

      assertThat(requests).allMatch(CompletableFuture::join);
      Outcome outcome = served.exit();
      assertThat(route(outcome.report(), SERVER.heavyRoute()).get("shed").asInt()).isOne();
      assertThat(outcome.stderr()).contains("would have shed a request of " + SERVER.heavyRoute());
    }
  }

  @Test
  void aLimitHoldsItsRoutesAloneAndProtectionBeatsIt() {
    try (Served served = start("limit=GET /jdk/*:1MB/s", "protect=" + SERVER.heavyRoute())) {
      Client limited = new Client(SERVER, open(served));
      Client free = new Client(Server.TOMCAT10, Server.TOMCAT10.startIn(served.jvm()));

      long startNanos = System.nanoTime();
      for (int i = 0; i < 15; i++) {
        limited.light();
        free.light();
      }
      double seconds = (System.nanoTime() - startNanos) / 1e9;
      limited.heavy();

      JsonNode report = served.exit().report();
      assertThat(seconds).as("the time for 1.5 MB, less a burst").isGreaterThan(1);
      assertThat(route(report, SERVER.lightRoute()).get("waitedMillis").asDouble()).isPositive();
      assertThat(route(report, SERVER.heavyRoute()).get("waitedMillis").asDouble()).isZero();
      assertThat(route(report, Server.TOMCAT10.lightRoute()).get("waitedMillis").asDouble())
          .isZero();
    }
  }
}
