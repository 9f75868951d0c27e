package dev.allocpacer.it.routes;

import static dev.allocpacer.it.routes.Served.route;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** When the advice comes and goes, and what it does beside another agent's. */
class AdviceIT {
  private static final int REQUESTS = 5;

  /** Asks for three direct buffers that are too large, once it has read a line. */
  static final class NoFramework {
    public static void main(String[] args) throws IOException {
      System.in.read();
      Work.sink = ByteBuffer.allocateDirect(1000);
      for (int i = 0; i < 3; i++) {
        try {
          Work.sink = ByteBuffer.allocateDirect(2 << 20);
        } catch (OutOfMemoryError refused) {
          System.out.println("refused");
        }
      }
    }
  }

  @Test
  void withoutAFrameworkByteBuddyStaysUnloadedAndRefusedBuffersAreCounted() {
    Fork fork =
        Served.fork(Jdk.newest())
            .flags("-XX:MaxDirectMemorySize=1m", "-Xlog:class+load")
            .agentWithReport("shed=*");
    try (var jvm = fork.main(NoFramework.class).start()) {
      jvm.awaitThat("the watch for frameworks", () -> jvm.stdout().contains("agent.Adviser "));
      jvm.send("go");
      Outcome outcome = jvm.await().succeeded();

      assertThat(outcome.stdout()).doesNotContain("bytebuddy");
      assertThat(outcome.report().findValue("outOfMemoryErrors").asInt()).isEqualTo(3);
    }
  }

  @Test
  void eachAttachReadsTheRoutesOfARunningServerAndADetachLeavesItServing() {

    try (Served served = Served.start(Served.fork(Jdk.oldest()))) {
      Client client = new Client(Server.TOMCAT9, Server.TOMCAT9.startIn(served.jvm()));

      client.light();
      for (int round = 1; round <= 2; round++) {
        int attaches = round;
        served.command("attach", "log=debug", "state-dir=state");
        served
            .jvm()
            .awaitThat(
                "the advice",
                () -> served.jvm().stderr().split("reading routes", -1).length > attaches);
        for (int i = 0; i < REQUESTS; i++) {
          client.light();
        }
        JsonNode report = served.command("report", "-o", "report.json").report();
        served.command("detach");

        assertThat(route(report, Server.TOMCAT9.lightRoute()).get("tasks").asInt())
            .isEqualTo(REQUESTS);
        assertThat(client.light()).isTrue();
      }
      assertThat(client.hasReconnected()).isFalse();
    }
  }

  @Test
  void theSpansOfOpenTelemetrysAgentGetTheTasksBytes() {
    Fork fork =
        Served.fork(Jdk.newest())
            .agentWithReport("log=debug", "exclude=sun.net.httpserver.*")
            .flags("-javaagent:" + Build.library("opentelemetry-javaagent"))
            .property("otel.traces.exporter", "console")
            .property("otel.metrics.exporter", "none")
            .property("otel.logs.exporter", "none")
            .property("otel.resource.providers.aws.enabled", false)
            .property("otel.resource.providers.gcp.enabled", false)
            .property("otel.resource.providers.azure.enabled", false);
    try (Served served = Served.start(fork)) {
      Client client = new Client(Server.TOMCAT10, Server.TOMCAT10.startIn(served.jvm()));
      served.awaitRoutes();
      client.light();
      served.jvm().awaitThat("the span", () -> served.jvm().stderr().contains(" SERVER "));
      new Client(Server.JDK, Server.JDK.startIn(served.jvm())).light();

      Outcome outcome = served.exit();
      assertThat(outcome.stderr()).containsPattern("allocpacer.allocated_bytes=\\d{6}");
      assertThat(outcome.report().get("routes").findValuesAsText("name"))
          .as("routes that are not excluded")
          .containsExactly(Server.TOMCAT10.lightRoute());
    }
  }
}
