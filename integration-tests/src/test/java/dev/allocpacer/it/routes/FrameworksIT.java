package dev.allocpacer.it.routes;

import static dev.allocpacer.it.routes.Served.route;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Jdk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * All frameworks share one JVM. The first test sends the requests, and the rest read its report.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FrameworksIT {
  private static final int LIGHT_REQUESTS = 20;

  /** Those before the burst, and three of its four. */
  private static final int HEAVY_REQUESTS = Served.FIRST_HEAVIES + 3;

  private static final List<String> ASYNCHRONOUS = List.of("callable", "deferred", "streamed");

  private Served served;

  @BeforeAll
  void start() {
    served =
        Served.start(
            Served.fork(Jdk.newest())
                .timeout(Duration.ofMinutes(5))
                .agentWithReport("shed=*", "max-concurrent=*/heavy:1", "log=debug"));
  }

  @AfterAll
  void stop() {
    served.close();
  }

  @Order(1)
  @ParameterizedTest
  @EnumSource
  void theLastThreadOfAPoolIsKeptForLightRequests(Server server) throws Exception {
    int port = server.startIn(served.jvm());
    served.awaitRoutes();
    List<Client> clients = new ArrayList<>(List.of(new Client(server, port)));
    try {
      CompletableFuture<Boolean> holding = served.occupy(clients.get(0));
      int heavies = served.heavies();
      CompletionService<Answer> burst = new ExecutorCompletionService<>(Served.OWN_THREAD);
      while (clients.size() < Servers.THREADS) {
        Client client = new Client(server, port);
        clients.add(client);
        burst.submit(() -> new Answer(client, client.heavy()));
      }

      Answer first = burst.take().get();
      assertThat(first.served).isFalse();
      for (int i = 0; i < LIGHT_REQUESTS; i++) {
        assertThat(first.client.light()).isTrue();
      }
      for (String kind : server == Server.SPRING ? ASYNCHRONOUS : List.<String>of()) {
        for (int i = 0; i < LIGHT_REQUESTS; i++) {
          assertThat(first.client.call("/" + kind, "")).isTrue();
        }
      }
      assertThat(first.client.hasReconnected()).isFalse();
      assertThat(served.heavies()).as("handlers that have run").isEqualTo(heavies);

      served.release();
      assertThat(holding.get()).isTrue();
      assertThat(burst.take().get().served).isTrue();
      assertThat(burst.take().get().served).isTrue();
    } finally {
      served.release();
      clients.forEach(Client::close);
    }
  }

  private record Answer(Client client, boolean served) {}

  @ParameterizedTest
  @EnumSource
  void tasksAndTheirMemoryAreCountedByPattern(Server server) {
    JsonNode report = served.exit().report();

    JsonNode light = route(report, server.lightRoute());
    assertThat(light.get("tasks").asInt()).isEqualTo(LIGHT_REQUESTS);
    assertThat(light.get("allocatedBytes").asLong())
        .isGreaterThan((long) LIGHT_REQUESTS * Work.LIGHT_BYTES);
    assertThat(light.get("shed").asInt()).isZero();
    JsonNode heavy = route(report, server.heavyRoute());
    assertThat(heavy.get("tasks").asInt()).isEqualTo(HEAVY_REQUESTS);
    assertThat(heavy.get("shed").asInt()).isOne();
    assertThat(heavy.get("waitedMillis").asDouble()).isPositive();
    assertThat(heavy.get("allocatedBytes").asLong() / HEAVY_REQUESTS)
        .isBetween(Work.HEAVY_BYTES, Work.HEAVY_BYTES * 11 / 10);
    assertThat(heavy.get("largestTaskBytes").asLong())
        .isBetween(Work.HEAVY_BYTES, Work.HEAVY_BYTES * 3 / 2);
    assertThat(heavy.get("heldBytes").asLong())
        .isBetween(Work.HEAVY_BYTES / 2, Work.HEAVY_BYTES * 2);
  }

  @Test
  void anAsynchronousResultOfSpringsIsOneTaskWithTheWorkOfItsOtherThread() {
    for (String kind : ASYNCHRONOUS) {
      JsonNode route = route(served.exit().report(), "GET /spring/" + kind);

      assertThat(route.get("tasks").asInt()).as(kind).isEqualTo(LIGHT_REQUESTS);
      assertThat(route.get("allocatedBytes").asLong())
          .as(kind)
          .isGreaterThan((long) LIGHT_REQUESTS * OnSpring.LIGHTS_IN_RESULT * Work.LIGHT_BYTES);
    }
  }

  @Test
  void springsJobsAreNamedByTheirMethods() {
    JsonNode report = served.exit().report();

    assertThat(route(report, "Jobs.later").get("tasks").asInt()).isEqualTo(LIGHT_REQUESTS);
    assertThat(route(report, "Jobs.tick").get("largestTaskBytes").asLong())
        .isGreaterThan(Work.LIGHT_BYTES);
  }

  @Test
  void aShedGrpcCallClosesThroughItsInterceptors() {
    assertThat(served.jvm().linesAfter("intercepted ")).containsOnlyOnce("UNAVAILABLE");
  }

  @Test
  void noRouteComesFromARequestsText() {
    assertThat(served.exit().report().get("routes"))
        .hasSize(2 * Server.values().length + 2 + ASYNCHRONOUS.size());
  }

  @Test
  void theCurrentSpanGetsItsTasksBytesAndWait() {
    Pattern heavy = Pattern.compile("allocated_bytes=\\d{8}\\b");

    assertThat(served.jvm().linesAfter("span "))
        .filteredOn(heavy.asPredicate())
        .hasSize(HEAVY_REQUESTS)
        .anyMatch(span -> span.matches(".*allocpacer.waited_millis=[1-9].*"));
  }

  @Test
  void refusalsAreLoggedAndNothingFails() {
    assertThat(served.exit().stderr())
        .contains("shed a request of GET /jdk/heavy")
        .doesNotContain("no routes are read", "OutOfMemoryError");
  }
}
