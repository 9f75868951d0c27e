package dev.allocpacer.it.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.logging.LogManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Exporting changes nothing for the application. */
class HarmlessExportIT {
  public static final class OwnLogs extends LogManager {}

  static final class ChoosesItsLogsLate {
    public static void main(String[] args) throws IOException {
      Limited.main(args);
      System.setProperty("java.util.logging.manager", OwnLogs.class.getName());
      System.out.println(LogManager.getLogManager().getClass().getSimpleName());
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void theApplicationCanStillChooseItsLogManagerAfterAScrapeAndEndsByItself(Jdk jdk) {
    try (Child jvm =
        Fork.on(jdk)
            // With a configuration, even the JDK's own lazy loggers would start the log manager.
            .property(
                "java.util.logging.config.file", jdk.home().resolve("conf/logging.properties"))
            .agent("prometheus=0", "jmx=true", "log=info")
            .main(ChoosesItsLogsLate.class)
            .start()) {
      assertThat(Loopback.get(Loopback.endpointOf(jvm), "/metrics"))
          .contains("allocpacer_pressure");
      jvm.send("");

      assertThat(jvm.await().succeeded().stdout().lines())
          .containsExactly(Limited.READY, "OwnLogs");
    }
  }

  @Test
  void aPortInUseGivesOneLineAndPacingGoesOn() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Child jvm =
            Fork.on(Jdk.oldest())
                .agentWithReport("prometheus=" + taken.getLocalPort())
                .main(Limited.class)
                .start()) {
      jvm.awaitThat("a warning", () -> jvm.stderr().contains("prometheus"));
      jvm.send("");
      Outcome outcome = jvm.await().succeeded();

      assertThat(outcome.stderr().lines())
          .singleElement()
          .asString()
          .contains(":" + taken.getLocalPort(), "in use");
      assertThat(outcome.report().at("/status/state").asText()).isNotEqualTo("failed");
    }
  }

  @Test
  void byDefaultWaitsLoadNothingOfMicrometerOrOfTheRecorderOrTheBeanServer() throws IOException {
    try (Child jvm =
        Fork.on(Jdk.newest())
            .flags("-Xlog:class+load")
            .agent(Limited.OPTION)
            .main(Limited.class)
            .start()) {
      jvm.awaitThat("a wait", () -> jvm.stdout().contains(" jdk.jfr.FlightRecorder "));
      jvm.send("");

      assertThat(jvm.await().succeeded().stdout().lines())
          .noneMatch(
              line ->
                  line.matches(
                      ".*] (io\\.micrometer|io\\.prometheus|jdk\\.jfr\\.internal|javax.management.MBeanServerFactory).*"));
    }
  }
}
