package dev.allocpacer.it.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A JVM that runs {@link Servers}. */
record Served(Child jvm) implements AutoCloseable {
  /** Two runs show that a route is heavy, and the last may be counted after its answer. */
  static final int FIRST_HEAVIES = 3;

  static final Executor OWN_THREAD = work -> new Thread(work).start();

  /** Many small young collections show the agent exactly what a request holds. */
  static Fork fork(Jdk jdk) {
    return Fork.on(jdk).gc(Gc.SERIAL).heap(Work.HEAP).flags("-Xmn16m", "-XX:TieredStopAtLevel=1");
  }

  static Served start(Fork fork) {
    Child jvm = fork.main(Servers.class).start();
    jvm.awaitLine("ready");
    return new Served(jvm);
  }

  /** The agent needs {@code log=debug}. */
  void awaitRoutes() {
    jvm.awaitThat("the advice", () -> jvm.stderr().contains("reading routes"));
  }

  /** Returns how many heavy handlers have run. */
  int heavies() {
    return jvm.linesAfter("heavy").size();
  }

  /** Shows the agent that the route is heavy, and leaves one request in its handler. */
  CompletableFuture<Boolean> occupy(Client client) {
    for (int i = 0; i < FIRST_HEAVIES; i++) {
      assertThat(client.heavy()).isTrue();
    }
    return hold(client);
  }

  /** Leaves one request in its handler. */
  CompletableFuture<Boolean> hold(Client client) {
    int told = jvm.linesAfter("told to hold").size();
    jvm.send("hold");
    jvm.awaitThat("the order", () -> jvm.linesAfter("told to hold").size() > told);
    int before = heavies();
    CompletableFuture<Boolean> holding = CompletableFuture.supplyAsync(client::heavy, OWN_THREAD);
    jvm.awaitThat("the handler", () -> heavies() > before || holding.isDone());
    return holding;
  }

  void release() {
    jvm.send("release");
  }

  /** Runs {@code VERB PID MORE...} on the command line. */
  Outcome command(String verb, String... more) {
    List<String> words = new ArrayList<>(List.of(verb, Long.toString(jvm.pid())));
    words.addAll(List.of(more));
    return Fork.on(Jdk.oldest())
        .flags("-XX:TieredStopAtLevel=1")
        .cli(words.toArray(String[]::new))
        .run()
        .succeeded();
  }

  Outcome exit() {
    if (jvm.isAlive()) {
      jvm.send("exit");
    }
    return jvm.await().succeeded();
  }

  static JsonNode route(JsonNode report, String name) {
    assertThat(report.get("routes").findValuesAsText("name")).contains(name);
    return report.get("routes").get(report.get("routes").findValuesAsText("name").indexOf(name));
  }

  @Override
  public void close() {
    jvm.close();
  }
}
