package dev.allocpacer.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.frameworks.work.Work;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A framework's server in a JVM with the agent, and a client of it. */
final class Server implements AutoCloseable {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AtomicInteger refusals = new AtomicInteger();
  private final Child jvm;
  private final int port;

  Server(Framework framework, int threads, String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("log=debug");
    Fork fork =
        Fork.on(Jdk.newest())
            .gc(Gc.SERIAL)
            .heap("256m")
            .flags("-Xmn16m")
            .property("threads", threads)
            // Kotlin's timer then gets a new thread for each delay, as it does after a quiet
            // second.
            .property("kotlinx.coroutines.DefaultExecutor.keepAlive", 0)
            .timeout(Duration.ofMinutes(3))
            .agentWithReport(all.toArray(String[]::new));
    jvm = framework.launch(fork).start();
    port = Integer.parseInt(jvm.awaitLine("port "));
    jvm.awaitThat("the advice", () -> jvm.stderr().contains("reading routes"));
  }

  CompletableFuture<HttpResponse<String>> get(String path) {
    return client
        .sendAsync(request(path).build(), HttpResponse.BodyHandlers.ofString())
        .whenComplete(
            (response, fault) ->
                refusals.addAndGet(fault == null && response.statusCode() == 503 ? 1 : 0));
  }

  int refusals() {
    return refusals.get();
  }

  /** Sends a request that must succeed, with a body unless that is empty. */
  void call(String path, String body) {
    HttpRequest.Builder request = request(path);
    if (!body.isEmpty()) {
      request.header("Content-Type", "text/xml").POST(HttpRequest.BodyPublishers.ofString(body));
    }
    HttpResponse<String> response =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://" + Work.HOST + ":" + port + path));
  }

  /** Returns how many heavy handlers have run. */
  int heavies() {
    return jvm.linesAfter("heavy").size();
  }

  /** Leaves one heavy request in its handler until {@link #release}. */
  CompletableFuture<HttpResponse<String>> hold() {
    jvm.send("hold");
    jvm.awaitLine("told to hold");
    int before = heavies();
    // A client can have its answer before the last request has given up its slot.
    while (true) {
      CompletableFuture<HttpResponse<String>> holding = get("/api/heavy");
      jvm.awaitThat("the handler", () -> heavies() > before || holding.isDone());
      if (!holding.isDone() || holding.join().statusCode() != 503) {
        return holding;
      }
    }
  }

  void release() {
    jvm.send("release");
  }

  /** Ends the JVM, and returns the routes of its report by name. */
  Map<String, JsonNode> exit() {
    jvm.send("exit");
    Outcome outcome = jvm.await().succeeded();
    assertThat(outcome.stderr()).doesNotContain("no routes are read", "OutOfMemoryError");
    Map<String, JsonNode> routes = new HashMap<>();
    outcome.report().get("routes").forEach(route -> routes.put(route.get("name").asText(), route));
    return routes;
  }

  @Override
  public void close() {
    jvm.close();
  }
}
