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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FullHeapIT {
  private static final String EVERY_JDK = "dev.allocpacer.it.harness.Jdk#all";

  /** Leaves its heap full of garbage that nothing collects. */
  static final class Littered {
    static volatile Object sink = new Object();

    public static void main(String[] args) throws IOException {
      Runtime heap = Runtime.getRuntime();
      while (heap.freeMemory() > 6 << 20) {
        sink = new byte[1000];
      }
      System.out.println("ready");
      System.in.read();
    }
  }

  @ParameterizedTest
  @MethodSource(EVERY_JDK)
  void anAttachWithoutRoomSaysSoAndLeavesTheJvmAlone(Jdk jdk) {
    try (Child child = tight(jdk, 4000)) {
      Operator operator = new Operator(jdk, child);

      Outcome attach = operator.run("attach", OWN_STATE);

      assertThat(attach.exitCode()).isOne();
      assertThat(attach.errorLines())
          .singleElement()
          .asString()
          .contains("no room", "nothing was changed");
      assertThat(attach.stderr())
          .contains("waiting for JVM " + child.pid() + " to start the agent");
      assertThat(operator.stateFolder()).doesNotExist();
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
  void garbageIsNotTakenForLiveData() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.SERIAL).heap("64m");
    // The old generation is too small to count as room.
    try (Child child = fork.flags("-Xmn62m", "-XX:SurvivorRatio=60").main(Littered.class).start()) {
      child.awaitLine("ready");

      Outcome attach = new Operator(Jdk.newest(), child).run("attach", OWN_STATE);

      assertThat(attach.succeeded().stdout()).contains("Attached");
    }
  }

  /** Reading a JVM's properties has it format a date, which initialises some forty classes. */
  @ParameterizedTest
  @ValueSource(ints = {4000, 40_000})
  void theAnswerToAnAttachSetsUpNoLocalesInTheJvm(int freeKb) throws IOException {
    Fork fork = Fork.on(Jdk.newest()).flags("-Xlog:class+load:file=classes.log");
    try (Child child = tight(fork, freeKb)) {
      Operator operator = new Operator(Jdk.newest(), child);
      Outcome attach = operator.run("attach", OWN_STATE);

      assertThat(attach.stdout() + attach.stderr()).containsAnyOf("Attached", "no room");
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
      assertThat(outcome.agentLines())
          .singleElement()
          .asString()
          .containsAnyOf("unpaced", "report");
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
