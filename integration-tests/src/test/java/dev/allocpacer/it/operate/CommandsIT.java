package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.ExitsIT.HEADING;
import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class CommandsIT {
  private static final String LIMIT = "limit=*:5MB/s";

  private final Jdk jdk = Jdk.newest();

  @Test
  void anAgentFromTheCommandLineIsSteeredEvenWhereAttachingIsForbidden() {
    Fork fork = Fork.on(jdk).flags("-XX:+DisableAttachMechanism");
    try (Child child = Operator.serve(fork.agentWithReport(OWN_STATE, "mode=observe"))) {
      Operator operator = new Operator(jdk, child);
      operator.awaitStateFile();

      assertFails(operator.run("attach"), 1, "already attached");
      assertFails(operator.run("set", "mode=pace", "max-delay=5"), 2, "no unit");
      assertThat(operator.run("set", "max-delay=5ms").succeeded().stdout()).contains("observe");
      assertThat(operator.run("detach").succeeded().stdout()).contains("report.json");
      assertThat(operator.stateFolder()).isEmptyDirectory();
      assertFails(operator.run("attach"), 1, "does not allow attaching");

      Outcome outcome = operator.exit();
      assertThat(outcome.report().at("/maxDelayMillis").asDouble()).isEqualTo(5);
      assertThat(outcome.stderr()).isEmpty();
      assertThat(outcome.stdout()).isEqualTo("ready\n");
    }
  }

  @Test
  void theJarAloneInAPathWithSpacesOperatesAJvmThatKeepsNoFile() throws IOException {
    Path jar = Files.copy(Build.agentJar(), Build.newFolder("my tools").resolve("the pacer.jar"));
    try (Child child = Operator.serve(Fork.on(Jdk.oldest()))) {
      Operator operator = new Operator(jdk, jar, child);

      assertFails(operator.run("detach"), 1, "not attached");
      assertFails(operator.run("attach", "config=absent"), 2, "no such file");
      assertThat(operator.run("attach", "state-dir=none", "report=absent/r").succeeded().stderr())
          .contains("cannot write the report");
      operator.run("set", "mode=observe").succeeded();
      Outcome detach = operator.run("detach", "-o", "report.json").succeeded();

      assertThat(detach.report().at("/mode").asText()).isEqualTo("observe");
      assertThat(operator.exit().stderr()).containsOnlyOnce(HEADING);
    }
  }

  @Test
  void ofTwoOperatorsWhoAttachAndThenDetachAtOnceOneSucceedsAndTheOtherIsToldWhy() {
    try (Child child = Operator.serve(Fork.on(jdk))) {
      Operator operator = new Operator(jdk, child);

      List<Outcome> attaches =
          operator.runAtOnce(List.of("attach", OWN_STATE), List.of("attach", OWN_STATE));
      attaches.get(0).succeeded();
      assertFails(attaches.get(1), 1, "already attached");

      List<Outcome> detaches = operator.runAtOnce(List.of("detach"), List.of("detach"));
      detaches.get(0).succeeded();
      assertThat(detaches.get(1).errorLines())
          .singleElement()
          .asString()
          .containsAnyOf("detached", "not attached", "no longer attached");
      assertThat(operator.stateFolder()).isEmptyDirectory();
    }
  }

  @Test
  void aJvmThatForbidsDynamicLoadingIsToldOfTheFlag() {
    assumeTrue(jdk.version() >= 21);
    try (Child child = Operator.serve(Fork.on(jdk).flags("-XX:-EnableDynamicAgentLoading"))) {
      assertFails(new Operator(jdk, child).run("attach"), 1, "-XX:+EnableDynamicAgentLoading");
    }
  }

  @Test
  void aProcessThatIsNoJvmIsNotSignalled() {
    try (Child child = Child.start("sh", "-c", "trap 'exit 9' QUIT; read line")) {
      Operator operator = new Operator(Jdk.oldest(), child);
      assertFails(operator.run("attach"), 1, "not a JVM");
      child.send("done");
      assertThat(child.await().exitCode()).isZero();
      assertFails(operator.run("attach"), 1, "no process has pid");
    }
  }

  @Test
  void aKilledJvmLeavesAReportInWhichAHostileNameStaysText() throws IOException {
    try (Child child =
        Operator.serve(Fork.on(jdk).property("hostile", true).agent(OWN_STATE, LIMIT))) {
      Operator operator = new Operator(jdk, child);
      operator.awaitStateFile();
      Path state = operator.stateFolder().resolve(operator.stateFiles().get(0));
      child.awaitThat("a wait in the state file", () -> read(state).contains("\"limit\""));
      String top = operator.run("top").succeeded().stdout();
      String list = Operator.command(jdk, Build.agentJar(), "list").succeeded().stdout();
      child.kill();
      String folder = "--state-dir=" + operator.stateFolder();
      String text = operator.run("report", folder).succeeded().stdout();
      JsonNode json = operator.run("report", folder, "-o", "report.json").succeeded().report();
      Path html = child.folder().resolve("r.html");
      Operator.command(jdk, Build.agentJar(), "report", state.toString(), "-o", html.toString())
          .succeeded();

      assertThat(list).containsPattern(child.pid() + " +pace .*Service");
      assertThat(json.at("/pacing/waits").asLong()).isPositive();
      assertThat(json.at("/allocators").findValuesAsText("name"))
          .contains(Service.HOSTILE_NAME.replace("31", "#"));
      for (String output : new String[] {top, text}) {
        assertThat(output).contains("</script><b>\"x\"\\\\u000a\\u001b[#m").doesNotContain("\033");
      }
      assertThat(html).content().contains("&lt;b").doesNotContain("</script><b>", "\033");
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void assertFails(Outcome outcome, int status, String says) {
    assertThat(outcome.exitCode()).as("%s", outcome).isEqualTo(status);
    assertThat(outcome.stdout()).isEmpty();
    assertThat(outcome.errorLines()).singleElement().asString().contains(says);
  }
}
