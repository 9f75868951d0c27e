package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SpiralIT {
  /** After a line on stdin it fills the heap to the last byte, and never stops asking for more. */
  static final class Spirals {
    static Object[] leaked = {};

    public static void main(String[] args) throws IOException {
      System.in.read();
      for (int bytes = 200; true; ) {
        try {
          leaked = new Object[] {leaked, new byte[bytes]};
        } catch (OutOfMemoryError full) {
          bytes = 0;
        }
      }
    }
  }

  private static Child start(Fork fork, String... options) {
    return fork.gc(Gc.G1).heap("48m").gcLog().agent(options).main(Spirals.class).start();
  }

  @Test
  void withNoFreeHeapASpiralIsLoggedDumpedAndEndedWithCodeThree() {
    Fork fork = Fork.on(Jdk.oldest()).flags("-XX:HeapDumpPath=heap.bin");
    try (Child child = start(fork, OWN_STATE, "mode=observe")) {
      Operator operator = new Operator(Jdk.oldest(), child);
      operator.awaitStateFile();
      operator.run("set", "on-spiral=dump", "spiral-time=300ms").succeeded();
      child.send("go");

      Outcome outcome = child.await();

      assertThat(outcome.exitCode()).isEqualTo(3);
      assertThat(outcome.stderr())
          .containsSubsequence("in a spiral", "heap.bin", "code 3", "allocpacer report: ");
      assertThat(fork.folder().resolve("heap.bin").toFile().length()).isGreaterThan(32 << 20);
    }
  }

  @Test
  void byDefaultTheJvmLivesOnAndTheStateFileKeepsCounting() {
    try (Child child = start(Fork.on(Jdk.newest()), OWN_STATE, "spiral-time=300ms")) {
      Operator operator = new Operator(Jdk.newest(), child);
      operator.awaitStateFile();
      child.send("go");
      child.awaitThat("full collections", () -> child.gcLog().full() > 0);
      long beforeTheLine = child.gcLog().full();
      child.awaitThat("the spiral's line", () -> child.stderr().contains("in a spiral"));
      child.awaitThat("the heap's line", () -> child.stderr().contains("heap has run out"));
      Outcome outcome = child.kill();

      String state = operator.stateFolder().resolve(operator.stateFiles().get(0)).toString();
      JsonNode report =
          Operator.command(Jdk.newest(), operator.jar(), "report", state, "-o", "report.json")
              .report();

      assertThat(outcome.stderr()).containsOnlyOnce("heap has run out");
      assertThat(report.at("/trouble/full").asLong())
          .isBetween(beforeTheLine, outcome.gcLog().full());
    }
  }
}
