package dev.allocpacer.it.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.harness.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One paced JVM, as Prometheus's own programs see it. */
class PrometheusIT {
  private static final Path ALERTS = Build.root().resolve("docs/monitoring/alerts.yml");
  private static final Path DASHBOARD = ALERTS.resolveSibling("grafana-dashboard.json");
  private static final ObjectMapper JSON = new ObjectMapper();

  private static Child jvm;
  private static int port;
  private static String exposition;

  @BeforeAll
  static void startAJvmAndLetItWait() {
    jvm =
        Fork.on(Jdk.newest())
            .gc(Gc.G1)
            .heap("128m")
            .agent("prometheus=0", "log=info", Limited.OPTION)
            .main(Limited.class)
            .start();
    port = Loopback.endpointOf(jvm);
    Pattern waited = Pattern.compile("allocator_waits_seconds_count\\{.*script.*} [1-9]");
    jvm.awaitThat(
        "a wait and a phase",
        () -> {
          exposition = Loopback.get(port, "/metrics");
          return waited.matcher(exposition).find() && exposition.contains("allocpacer_phases");
        });
  }

  @AfterAll
  static void endTheJvm() {
    jvm.terminate();
  }

  @Test
  void promtoolFindsNothingWrongWithTheExposition() throws IOException {
    Path file = Files.writeString(jvm.folder().resolve("metrics.txt"), exposition);

    Outcome check =
        Child.run("sh", "-c", "\"$0\" check metrics < \"$1\"", tool("promtool"), file.toString());

    assertThat(check.exitCode()).as("%s", check).isZero();
  }

  @Test
  void eachAlertIsValidAndFiresOnlyForItsSymptom() {
    Path tests =
        Build.root().resolve("integration-tests/src/test/resources/metrics/alerts-test.yml");

    assertThat(
            Child.run(tool("promtool"), "check", "rules", ALERTS.toString()).succeeded().stdout())
        .contains("SUCCESS");
    assertThat(Child.run(tool("promtool"), "test", "rules", tests.toString()).succeeded().stdout())
        .contains("SUCCESS");
  }

  @Test
  void theAlertsAndTheDashboardNameOnlyRealMetrics() throws IOException {
    Set<String> used =
        matches("(allocpacer_\\w+)", Files.readString(ALERTS) + Files.readString(DASHBOARD));

    assertThat(used).isNotEmpty().isSubsetOf(matches("(?m)^(allocpacer_\\w+)", exposition));
  }

  @Test
  void theManualListsExactlyTheMetricsThatAreServed() throws IOException {
    String manual = Files.readString(Build.root().resolve("docs/metrics.md"));

    String firstColumn = String.join(" ", matches("(?m)^\\| (`[^|]+)", manual));

    assertThat(matches("`(\\w+)`", firstColumn))
        .isEqualTo(matches("# TYPE allocpacer_(\\w+)", exposition));
  }

  @Test
  void aRealServerReadsAHostileNameAsTextAndAnswersEveryQueryOfTheDashboard() throws IOException {
    int api = freePort();
    try (Child server = startPrometheus(api)) {
      String waits = "rate(allocpacer_allocator_waits_seconds_sum[1m]) > 0";
      assertThat(awaitAnswer(server, api, waits).findValuesAsText("allocator"))
          .containsExactly("</script><b>\"x\"\\\\u000a\\u001b[#J");
      List<String> queries = JSON.readTree(DASHBOARD.toFile()).findValuesAsText("expr");
      assertThat(queries).isNotEmpty();
      for (String query : queries) {
        String filled = query.replace("$instance", ".*").replace("$__rate_interval", "1m");
        assertThat(awaitAnswer(server, api, filled)).as(query).isNotEmpty();
      }
    }
  }

  private static Child startPrometheus(int api) throws IOException {
    Path config = jvm.folder().resolve("prometheus.yml");
    Files.writeString(
        config,
        """
        global: {scrape_interval: 250ms}
        scrape_configs:
          - job_name: app
            static_configs: [{targets: ['127.0.0.1:%s']}]
        """
            .formatted(port));
    return Child.start(
        tool("prometheus"),
        "--config.file=" + config,
        "--storage.tsdb.path=data",
        "--web.listen-address=127.0.0.1:" + api);
  }

  /** One late scrape marks every series as stale, until the next one is in time. */
  private static JsonNode awaitAnswer(Child server, int api, String query) {
    AtomicReference<JsonNode> answer = new AtomicReference<>();
    server.awaitThat(
        "an answer to " + query, () -> !answer.updateAndGet(last -> query(api, query)).isEmpty());
    return answer.get();
  }

  private static JsonNode query(int api, String query) {
    String path = "/api/v1/query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8);
    try {
      return JSON.readTree(Loopback.get(api, path)).at("/data/result");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static Set<String> matches(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  private static String tool(String name) {
    return Tools.find(name).orElseGet(() -> abort(name + " is not installed")).toString();
  }
}
