package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.ExitsIT.HEADING;
import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ErrorLinesIT {
  private final Jdk jdk = Jdk.newest();
  private final Fork fork = Fork.on(jdk);

  @Test
  void aBadOptionIsOneLineAndTheApplicationRunsUnpaced() {
    assertThat(run(fork.agent("max-dealy=5ms")).stderr().lines())
        .singleElement()
        .asString()
        .contains("max-dealy=5ms", "did you mean max-delay?", "unpaced");
  }

  @Test
  void anUnknownVariableIsOneLineAndTheOtherSourcesStillApply() {
    fork.env("ALLOCPACER_MODUS", "off").env("ALLOCPACER_MODE", "observe");
    Outcome outcome = run(fork.property("allocpacer.max-delay", "7ms").agentWithReport(OWN_STATE));

    assertThat(outcome.stderr().lines()).singleElement().asString().contains("ALLOCPACER_MODUS");
    assertThat(outcome.report().at("/mode").asText()).isEqualTo("observe");
    assertThat(outcome.report().at("/maxDelayMillis").asDouble()).isEqualTo(7);
  }

  @Test
  void anUnsupportedCollectorIsOneLine() {
    fork.flags("-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xlog:disable");
    assertThat(run(fork.agent(OWN_STATE)).stderr().lines())
        .singleElement()
        .asString()
        .contains("collector is not supported");
  }

  @Test
  void anUnwritableReportIsOneLineAtStartUpAndTheReportGoesToStderr() {
    try (Child child = Operator.serve(fork.agent(OWN_STATE, "report=absent/r.json"))) {
      child.awaitThat("the warning", () -> child.stderr().contains("absent"));
      Outcome outcome = new Operator(jdk, child).exit();

      assertThat(outcome.agentLines()).singleElement().asString().contains("does not exist");
      assertThat(outcome.stderr()).containsOnlyOnce(HEADING);
    }
  }

  @Test
  void modeOffDoesNothingAtAll() {
    assertThat(run(fork.agentWithReport(OWN_STATE, "mode=off")).stderr()).isEmpty();
    assertThat(fork.folder().resolve("report.json")).doesNotExist();
  }

  @Test
  void aSecondLoadIsOneLineAndTheFirstWins() {
    Outcome outcome = run(fork.agentWithReport(OWN_STATE, "mode=observe").agent(OWN_STATE));

    assertThat(outcome.stderr().lines()).singleElement().asString().contains("loaded twice");
    assertThat(outcome.report().at("/mode").asText()).isEqualTo("observe");
  }

  @Test
  void anInheritedAgentRunsInApplicationsButNotInToolsOrOurCommandLine() {
    String flags = "'-javaagent:" + Build.agentJar() + "=" + OWN_STATE + "'";
    Outcome javac =
        start(Map.of("JAVA_TOOL_OPTIONS", flags), jdk.tool("javac").toString(), "-version");
    Outcome ours = Fork.on(jdk).env("JAVA_TOOL_OPTIONS", flags).cli("--version").run();

    assertThat(javac.succeeded().stderr().lines()).allMatch(line -> line.startsWith("Picked up"));
    assertThat(ours.succeeded().stderr().lines()).allMatch(line -> line.startsWith("Picked up"));
    assertThat(ours.stdout()).matches("allocpacer \\d+\\.\\d+\\S*\\R");
    assertThat(run(fork.env("JAVA_TOOL_OPTIONS", flags)).stderr()).contains(HEADING);
  }

  /** A limit on file size fails writes as a full disk does, and needs no privilege. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsOneLineAndTheReportGoesToStderr() {
    Outcome outcome;
    try (Child child =
        Child.start(
            "sh",
            "-c",
            "(ulimit -f 0; exec \"$@\") 2>&1 | cat",
            "sh",
            jdk.tool("java").toString(),
            "-XX:+PerfDisableSharedMem",
            "-javaagent:" + Build.agentJar() + "=report=r.json," + OWN_STATE,
            "-cp",
            Build.target().resolve("test-classes").toString(),
            Service.class.getName())) {
      child.awaitLine("[allocpacer]");
      child.send("exit");
      outcome = child.await();
    }

    assertThat(outcome.stdout())
        .contains("ready")
        .containsOnlyOnce("[allocpacer]")
        .containsOnlyOnce(HEADING)
        .doesNotContain("Exception");
    assertThat(outcome.folder().resolve("state").toFile().list()).isNullOrEmpty();
  }

  private static Outcome start(Map<String, String> environment, String... command) {
    try (Child child =
        Child.start(
            List.of(command), Build.newFolder("tool"), environment, Duration.ofMinutes(2))) {
      return child.await();
    }
  }

  private static Outcome run(Fork fork) {
    Outcome outcome = fork.main(Ending.class, "return").run().succeeded();
    assertThat(outcome.stdout()).isEqualToIgnoringNewLines("hello");
    return outcome;
  }
}
