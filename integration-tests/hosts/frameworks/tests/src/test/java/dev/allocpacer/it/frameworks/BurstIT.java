package dev.allocpacer.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Reports that together need twice the heap: in pieces on Kotlin's dispatchers, and on Micronaut.
 */
class BurstIT {
  private static final int REPORTS = 12;

  @ParameterizedTest
  @EnumSource(names = {"WEBFLUX", "MICRONAUT"})
  void everyReportIsAnsweredWithDefaultOptions(Framework framework) {
    try (Server server = new Server(framework, 2 * REPORTS)) {
      server.call("/api/light/1", "");

      List<CompletableFuture<HttpResponse<String>>> burst =
          Stream.generate(() -> server.get("/api/report")).limit(REPORTS).toList();

      assertThat(burst.stream().map(answer -> answer.join().statusCode())).containsOnly(200);
      JsonNode route = server.exit().get("GET /api/report");
      assertThat(route.get("waitedMillis").asDouble()).isPositive();
      assertThat(route.get("tasks").asInt()).isEqualTo(REPORTS);
    }
  }
}
