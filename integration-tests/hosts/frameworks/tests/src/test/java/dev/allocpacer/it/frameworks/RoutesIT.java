package dev.allocpacer.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.frameworks.work.Work;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each framework starts once, serves its light routes, and then a burst on its heavy one. */
class RoutesIT {
  private static final int REQUESTS = 10;
  private static final String HEAVY = "GET /api/heavy";
  private static final String NEVER_BY_TIME = "max-queue-time=600s";
  private static final String SOAP =
      "<Envelope xmlns='http://schemas.xmlsoap.org/soap/envelope/'><Body>"
          + "<find xmlns='urn:orders'/></Body></Envelope>";

  /** A light route, and the request that leads to it. */
  private record Light(String route, String path, String body) {
    Light(String route, String path) {
      this(route, path, "");
    }
  }

  private static List<Light> lightRoutesOf(Framework framework) {
    Light common = new Light("GET /api/light/{id}", "/api/light/secret?secret=1");
    return switch (framework) {
      case CXF ->
          List.of(
              common,
              new Light("GET /api/orders/{id}/lines", "/api/orders/7/lines"),
              new Light("Orders/find", "/soap", SOAP));
      case MICRONAUT -> List.of(common, new Light("GET /api/loop", "/api/loop?page=1"));
      case QUARKUS -> List.of(common, new Light("GET /api/uni", "/api/uni"));
      case WEBFLUX ->
          List.of(
              common,
              new Light("GET /api/functional/{id}", "/api/functional/7"),
              new Light("POST /api/upload", "/api/upload", "x".repeat(1000)),
              new Light("GET /api/parallel", "/api/parallel"),
              new Light("GET /api/io", "/api/io"),
              new Light("GET /api/delayed", "/api/delayed"),
              new Light("GET /api/default", "/api/default"));
    };
  }

  @ParameterizedTest
  @EnumSource
  void requestsAreCountedByRouteAndAHeavyOneTooManyIsShed(Framework framework) {
    List<Light> lights = lightRoutesOf(framework);
    Map<String, JsonNode> routes;
    long refused;
    long served;
    try (Server server =
        new Server(
            framework,
            Work.THREADS,
            "shed=" + HEAVY,
            "max-concurrent=" + HEAVY + ":1",
            NEVER_BY_TIME)) {
      for (int i = 0; i < REQUESTS; i++) {
        lights.forEach(light -> server.call(light.path, light.body));
      }
      burst(server);
      served = server.heavies();
      refused = server.refusals();
      routes = server.exit();
    }

    assertThat(routes).hasSize(lights.size() + 1);
    for (Light light : lights) {
      JsonNode route = routes.get(light.route);
      assertThat(route).as("%s among %s", light.route, routes.keySet()).isNotNull();
      assertThat(route.get("tasks").asInt()).as(light.route).isEqualTo(REQUESTS);
      assertThat(route.get("allocatedBytes").asLong())
          .as(light.route)
          .isGreaterThan((long) REQUESTS * Work.LIGHT_BYTES);
    }
    JsonNode heavy = routes.get(HEAVY);
    assertThat(heavy.get("tasks").asLong()).isEqualTo(served);
    assertThat(heavy.get("shed").asLong()).isEqualTo(refused);
    assertThat(heavy.get("allocatedBytes").asLong() / served)
        .isBetween((long) Work.HEAVY_BYTES, Work.HEAVY_BYTES * 5L / 4);
  }

  /** Sends as many heavy requests as fill the pool, after some that show the route heavy. */
  private static void burst(Server server) {
    while (server.heavies() < 3) {
      server.get("/api/heavy").join();
    }
    CompletableFuture<HttpResponse<String>> holding = server.hold();
    int heavies = server.heavies();
    List<CompletableFuture<HttpResponse<String>>> burst = new ArrayList<>();
    while (burst.size() < Work.THREADS - 1) {
      burst.add(server.get("/api/heavy"));
    }

    HttpResponse<?> first =
        (HttpResponse<?>) CompletableFuture.anyOf(burst.toArray(CompletableFuture[]::new)).join();
    assertThat(first.statusCode()).isEqualTo(503);
    assertThat(first.headers().firstValueAsLong("Retry-After").orElse(0)).isPositive();
    assertThat(server.heavies()).as("handlers that have run").isEqualTo(heavies);

    server.release();
    assertThat(holding.join().statusCode()).isEqualTo(200);
    assertThat(burst.stream().map(answer -> answer.join().statusCode())).isSubsetOf(200, 503);
  }
}
