package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DirectMemoryGoneIT {
  /** Takes all direct memory at its start and at each line of stdin, but lets go at {@code r}. */
  static final class Hoarder {
    static final List<ByteBuffer> BUFFERS = new ArrayList<>();

    public static void main(String[] args) throws IOException {
      int step = 0;
      for (int letter = 't'; letter >= 0; letter = System.in.read()) {
        if (letter == 'r') {
          BUFFERS.clear();
        } else if (letter == 't') {
          takeAll();
        } else {
          continue;
        }
        System.out.println("step " + ++step);
      }
    }

    private static void takeAll() {
      try {
        while (true) {
          BUFFERS.add(ByteBuffer.allocateDirect(128));
        }
      } catch (OutOfMemoryError gone) {
        // As it was meant to be.
      }
    }
  }

  /** Each try would cost the JVM a full collection, which the JDK asks for before it refuses. */
  @Test
  void anAttachOrASetSaysSoAtOnceAndChangesNothing() {
    Fork fork = Fork.on(Jdk.newest()).heap("64m").flags("-XX:MaxDirectMemorySize=256k");
    try (Child child = fork.main(Hoarder.class).start()) {
      Operator operator = new Operator(Jdk.newest(), child);
      child.awaitLine("step 1");
      assertRefused(operator.run("attach", OWN_STATE));

      child.send("r");
      child.awaitLine("step 2");
      operator.run("attach", OWN_STATE).succeeded();

      child.send("t");
      child.awaitLine("step 3");
      assertRefused(operator.run("set", "policy=shenandoah", "limit=1MB/s"));
      assertThat(operator.report().get("policy").asText()).isEqualTo("adaptive");
    }
  }

  private static void assertRefused(Outcome command) {
    assertThat(command.exitCode()).as("%s", command).isOne();
    assertThat(command.errorLines()).singleElement().asString().contains("no direct memory");
  }
}
