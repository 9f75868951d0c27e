package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@DisabledOnOs(OS.WINDOWS)
class ExitsIT {
  static final String HEADING = "ALLOCATION PACING:";

  /** Each way of ending runs once, and the JDKs take turns. */
  static Stream<Arguments> endings() {
    return Stream.of(
        Arguments.of(jdk(0), "return", 0),
        Arguments.of(jdk(1), "exit", 3),
        Arguments.of(jdk(2), "signal", 128 + 15),
        Arguments.of(jdk(0), "error", 1),
        Arguments.of(jdk(1), "silenced", 0));
  }

  private static Jdk jdk(int turn) {
    return Jdk.all().get(turn % Jdk.all().size());
  }

  @ParameterizedTest
  @MethodSource("endings")
  void everyEndingWritesTheReportsAndKeepsStdoutAndTheExitCode(Jdk jdk, String how, int code) {
    Fork fork = Fork.on(jdk).heap("64m").agentWithReport(OWN_STATE, "report=stderr");
    try (Child child = fork.main(Ending.class, how).start()) {
      child.awaitLine("hello");
      Outcome outcome = how.equals("signal") ? child.terminate() : child.await();

      assertThat(outcome.exitCode()).isEqualTo(code);
      assertThat(outcome.stdout()).isEqualTo("hello\n");
      assertThat(outcome.stderr()).containsOnlyOnce(HEADING);
      assertThat(outcome.report().at("/jvm/pid").asLong()).isEqualTo(child.pid());
      assertThat(outcome.report().at("/jvm/application").asText())
          .isEqualTo(Ending.class.getName());
      assertThat(new Operator(jdk, child).stateFiles()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"0, full-heap, 1", "2, full-heap-exit, 4"})
  void aJvmThatDiesFullPrintsTheReportsFirstLinesAndLeavesItsState(int turn, String how, int code) {
    Fork fork = Fork.on(jdk(turn)).gc(Gc.G1).heap("64m").agent(OWN_STATE);
    try (Child child = fork.main(Ending.class, how).start()) {
      Outcome outcome = child.await();

      assertThat(outcome.exitCode()).isEqualTo(code);
      assertThat(outcome.stderr())
          .containsOnlyOnce("allocpacer report: " + Ending.class.getName())
          .contains("What happened: ");
      assertThat(new Operator(jdk(turn), child).stateFiles()).hasSize(1);
    }
  }

  @Test
  void aLimitHoldsForAScopeOnTheFirstLineOfAShortProgram() {
    Fork fork = Fork.on(Jdk.newest()).agentWithReport(OWN_STATE, "limit=first:4MB/s");
    Outcome outcome = fork.main(Ending.class, "scope").run().succeeded();

    assertThat(outcome.report().at("/pacing/waits").asLong()).isPositive();
  }

  @Test
  void aFileNameExpandsAsTheJvmsOwnLogDoes() {
    Fork fork = Fork.on(Jdk.newest()).flags("-Xlog:gc:file=at-%p-%t.log");
    fork.agent(OWN_STATE, "report=at-%p-%t.html").main(Ending.class, "return").run().succeeded();

    String[] logs = fork.folder().toFile().list((folder, name) -> name.matches("at-.*log"));
    String[] reports = fork.folder().toFile().list((folder, name) -> name.matches("at-.*html"));
    // The two start times are taken milliseconds apart, perhaps in different seconds.
    assertThat(reports).hasSize(1);
    assertThat(reports[0].replaceAll("\\d", "0"))
        .isEqualTo(logs[0].replaceAll("\\d", "0").replace(".log", ".html"));
    assertThat(reports[0].split("-")[1]).isEqualTo(logs[0].split("-")[1]);
    assertThat(fork.folder().resolve(reports[0])).content().containsIgnoringCase("<!doctype html");
  }

  @Test
  void aReportThatBlocksForEverDoesNotKeepTheJvmAlive() {
    Fork fork = Fork.on(Jdk.oldest());
    Path pipe = fork.folder().resolve("unread");
    Child.run("mkfifo", pipe.toString()).succeeded();

    Outcome outcome = fork.agent(OWN_STATE, "report=" + pipe).main(Ending.class, "exit").run();

    assertThat(outcome.exitCode()).isEqualTo(3);
  }
}
