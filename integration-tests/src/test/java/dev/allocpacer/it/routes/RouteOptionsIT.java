package dev.allocpacer.it.routes;

import static dev.allocpacer.it.routes.Served.route;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import org.junit.jupiter.api.Test;

class RouteOptionsIT {
  private static final Server SERVER = Server.JDK;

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
  void aRequestThatFindsNoRoomWithinMaxQueueTimeIsRefused() {
    // In the usual heap two just fit, and the second may pass the first once that has been blocked.
    Fork fork = Served.fork(Jdk.oldest()).heap("200m");
    try (Served served =
        Served.start(fork.agentWithReport("shed=GET /*/heavy,state-dir=state", "log=debug"))) {
      int port = open(served);
      Client second = new Client(SERVER, port);
      CompletableFuture<Boolean> holding = served.occupy(new Client(SERVER, port));

      // Only now, since the first two may have to wait longer than this for a collection.
      served.command("set", "max-queue-time=300ms");
      assertThat(second.heavy()).isFalse();
      served.release();
      assertThat(holding.join()).isTrue();

      assertThat(served.heavies()).isEqualTo(2);
      JsonNode heavy = route(served.exit().report(), SERVER.heavyRoute());
      assertThat(heavy.get("shed").asInt()).isOne();
      assertThat(heavy.get("waitedMillis").asDouble()).isGreaterThan(250);
    }
  }

  @Test
  void observingCountsWhatWouldBeRefusedAndRefusesNothing() throws InterruptedException {
    // Two requests fit in this heap, though not in the share of it that tasks are given.
    try (Served served =
        Served.start(
            Served.fork(Jdk.oldest())
                .heap("264m")
                .agentWithReport("shed=*", "max-queue-time=50ms", "mode=observe", "log=debug"))) {
      int port = open(served);
      CompletableFuture<Boolean> holding = served.occupy(new Client(SERVER, port));

      CompletableFuture<Boolean> second =
          CompletableFuture.supplyAsync(new Client(SERVER, port)::heavy, Served.OWN_THREAD);
      served.jvm().awaitThat("the second handler", () -> served.heavies() == 3 || second.isDone());
      // Many times max-queue-time.
      Thread.sleep(1000);
      served.release();

      assertThat(holding.join()).isTrue();
      assertThat(second.join()).isTrue();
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

  @Test
  void theFirstRequestOfARouteCountsTowardsThePoolsHeavyOnes() throws Exception {
    try (Served served =
        Served.start(
            Served.fork(Jdk.oldest()).heap("200m").agentWithReport("shed=*", "log=debug"))) {
      int port = open(served);
      CompletableFuture<Boolean> holding = served.hold(new Client(SERVER, port));
      CompletionService<Boolean> burst = new ExecutorCompletionService<>(Served.OWN_THREAD);
      for (int i = 1; i < Servers.THREADS; i++) {
        burst.submit(new Client(SERVER, port)::heavy);
      }
      assertThat(burst.take().get()).isFalse();
      served.release();
      assertThat(holding.get()).isTrue();
      assertThat(burst.take().get()).isTrue();
      assertThat(burst.take().get()).isTrue();
    }
  }
}
