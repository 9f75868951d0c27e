package dev.allocpacer.it.leak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import org.junit.jupiter.api.Test;

class LeakIT {
  /** Only a search for a leak changes this class. */
  private static final String PROBED = "redefined name=java.util.concurrent.atomic.AtomicLong, ";

  @Test
  void aLeakIsNamedWithItsLineAndADetachTakesTheProbesOut() {
    Fork fork =
        Fork.on(Jdk.oldest())
            .gc(Gc.G1)
            .heap("128m")
            .flags(
                "-Xms128m",
                "-Xlog:redefine+class+load",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+BytecodeVerificationLocal")
            .agentWithReport();
    try (Child jvm = fork.main(Leaking.class).start()) {
      jvm.awaitThat("the leak's source", () -> jvm.stderr().contains("it comes from"));
      Fork.on(Jdk.oldest()).cli("detach", Long.toString(jvm.pid())).run().succeeded();
      jvm.send("exit");
      Outcome outcome = jvm.await().succeeded();

      JsonNode diagnosis = outcome.report().get("diagnosis");
      assertThat(diagnosis.get("cause").asText()).isEqualTo("growing-live-data");
      assertThat(diagnosis.get("culprit").asText()).isEqualTo("auditor");
      assertThat(diagnosis.get("site").asText()).contains("Leaking.leak(Leaking.java:");
      assertThat(outcome.stdout()).contains(PROBED + "count=2").doesNotContain(PROBED + "count=3");
    }
  }
}
