package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.soak.FillsHeap;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FullHeapIT {
  private static final String EVERY_JDK = "dev.allocpacer.it.harness.Jdk#all";

  /** Runs out of heap once, and recovers. */
  static final class Recovered {
    public static void main(String[] args) throws IOException {
      try {
        for (Object[] live = {}; true; ) {
          live = new Object[] {live, new byte[16 << 10]};
        }
      } catch (OutOfMemoryError full) {
        System.out.println("ready " + new byte[1 << 20].length);
      }
      System.in.read();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:MaxMetaspaceSize=8m", "-Xmx32m"})
  void aJvmThatIsTooSmallGetsOneLineAndNoAgent(String limit) throws IOException {
    Fork fork = Fork.on(Jdk.newest()).flags(limit, "-Xlog:class+load:file=classes.log");

    Outcome outcome = fork.agent().main(Ending.class, "return").run().succeeded();

    assertThat(outcome.errorLines()).singleElement().asString().contains("no room", "unpaced");
    assertThat(Files.readString(fork.folder().resolve("classes.log")))
        .doesNotContain("AllocPacerHook", "dev.allocpacer.pacing");
  }

  @ParameterizedTest
  @MethodSource(EVERY_JDK)
  void anAttachWithoutRoomSaysSoAndLeavesTheJvmAlone(Jdk jdk) {
    Fork fork = Fork.on(jdk).flags("-Xlog:class+load:file=classes.log");
    try (Child child = tight(fork, 4000)) {
      Operator operator = new Operator(jdk, child);

      Outcome attach = operator.run("attach", OWN_STATE);

      assertThat(attach.exitCode()).isOne();
      assertThat(attach.errorLines())
          .singleElement()
          .asString()
          .contains("no room", "nothing was changed", "--force");
      assertThat(attach.stderr())
          .contains("waiting for JVM " + child.pid() + " to start the agent");
      assertThat(fork.folder().resolve("classes.log")).content().doesNotContain("allocpacer.entry");
      Outcome outcome = operator.exit();
      assertThat(outcome.stdout()).contains(FillsHeap.SURVIVED);
      assertThat(outcome.agentLines()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource(EVERY_JDK)
  void justEnoughRoomDoesForAnAttachAndADetach(Jdk jdk) {
    try (Child child = tight(jdk, 12_500)) {
      Operator operator = new Operator(jdk, child);

      operator.run("attach", OWN_STATE, "report=r.html").succeeded();
      operator.run("detach").succeeded();

      assertThat(operator.exit().stdout()).contains(FillsHeap.SURVIVED);
    }
  }

  @Test
  void forceLoadsTheAgentIntoAJvmThatLooksTooFull() {
    try (Child child = tight(Jdk.newest(), 9500)) {
      Operator operator = new Operator(Jdk.newest(), child);

      assertThat(operator.run("attach", "--force", OWN_STATE).succeeded().stdout())
          .contains("Attached");
      assertThat(operator.exit().stdout()).contains(FillsHeap.SURVIVED);
    }
  }

  @Test
  void afterAnAttachTheCountsIncludeTheJvmsEarlierLife() {
    Fork fork = Fork.on(Jdk.oldest()).gc(Gc.G1).heap("64m").gcLog();
    try (Child child = fork.main(Recovered.class).start()) {
      child.awaitLine("ready");
      Operator operator = new Operator(Jdk.oldest(), child);
      // With --force the command does not watch for three seconds whether the errors go on.
      operator.run("attach", "--force", OWN_STATE, "report=report.json").succeeded();

      Outcome outcome = operator.exit();

      assertThat(outcome.report().at("/trouble/full").asLong())
          .isPositive()
          .isEqualTo(outcome.gcLog().full());
      assertThat(outcome.report().at("/trouble/outOfMemoryErrors").asLong()).isOne();
    }
  }

  /** JDK 25's attach listener reads this property as it starts, and keeps what that throws. */
  static final class FailsTheListener extends Properties {
    private static final long serialVersionUID = 1;

    @Override
    public String getProperty(String key) {
      if (key.equals("jdk.attach.vm.streaming")) {
        throw new OutOfMemoryError("as in a heap that is full for a moment");
      }
      return super.getProperty(key);
    }

    public static void main(String[] args) throws IOException {
      Properties failing = new FailsTheListener();
      failing.putAll(System.getProperties());
      System.setProperties(failing);
      System.out.println("ready");
      System.in.read();
    }
  }

  @Test
  void lookingAtAJvmWhoseAttachListenerMetAFullHeapDoesNotCrashIt() {
    try (Child child = Fork.on(Jdk.newest()).heap("32m").main(FailsTheListener.class).start()) {
      child.awaitLine("ready");
      Operator operator = new Operator(Jdk.newest(), child);

      assertThat(operator.run("attach").stderr()).contains("a heap of", "no room");
      assertThat(operator.exit().exitCode()).isZero();
    }
  }

  /** Reading a JVM's properties has it format a date, which initialises some forty classes. */
  @Test
  void theAnswerToAnAttachSetsUpNoLocalesInTheJvm() throws IOException {
    Fork fork = Fork.on(Jdk.newest()).flags("-Xlog:class+load:file=classes.log");
    try (Child child = tight(fork, 40_000)) {
      Operator operator = new Operator(Jdk.newest(), child);
      Outcome attach = operator.run("attach", OWN_STATE);

      assertThat(attach.stdout()).contains("Attached");
      assertThat(Files.readString(fork.folder().resolve("classes.log")))
          .contains("dev.allocpacer.entry.Launcher")
          .doesNotContain("LocaleProviderAdapter");
    }
  }

  /** A class whose initialiser met the full heap is lost, and then the agent can only say so. */
  @ParameterizedTest
  @MethodSource(EVERY_JDK)
  void aStartThatMeetsAFullHeapGoesOnLaterOrSaysSoOnce(Jdk jdk) {
    Fork fork = Fork.on(jdk).gc(Gc.G1).heap("64m").agentWithReport(OWN_STATE);

    Outcome outcome = fork.main(FillsHeap.class, "overflow", "2", "300").run();

    assertThat(outcome.stdout()).contains("ready");
    assertThat(outcome.exitCode()).as("no crash: %s", outcome).isLessThan(2);
    if (Files.notExists(outcome.folder().resolve("report.json"))) {
      assertThat(outcome.stderr()).containsAnyOf("unpaced", "report");
    }
  }

  private static Child tight(Jdk jdk, int freeKb) {
    return tight(Fork.on(jdk), freeKb);
  }

  private static Child tight(Fork fork, int freeKb) {
    fork.gc(Gc.G1).heap("64m").flags("-XX:+ExitOnOutOfMemoryError");
    Child child = fork.main(FillsHeap.class, "tight", Integer.toString(freeKb)).start();
    child.awaitLine("ready");
    return child;
  }
}
