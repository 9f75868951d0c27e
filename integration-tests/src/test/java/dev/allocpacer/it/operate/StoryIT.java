package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.workload.NoisyNeighbour;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class StoryIT {
  private static final Duration WINDOW = Duration.ofSeconds(3);

  @Test
  void anOperatorObservesPacesAndDetachesAJvmThatIsStalling() {
    Jdk jdk = Jdk.oldest();
    Fork fork = Fork.on(jdk).gc(Gc.ZGC).heap("384m").gcLog().timeout(Duration.ofMinutes(4));
    fork.property("liveMb", 120).property("seconds", 240);
    try (Child child = fork.main(NoisyNeighbour.class).start()) {
      Operator operator = new Operator(jdk, child);
      child.awaitThat("stalls", () -> child.gcLog().stalls() > 10);

      operator
          .run("attach", "mode=observe", "tolerance=0ms", OWN_STATE, "report=final.html")
          .succeeded();
      long stallsBefore = stallsInWindow(child);
      JsonNode observed = operator.report();
      assertThat(stallsBefore).isPositive();
      assertThat(observed.at("/pacing/waits").asLong()).isZero();
      assertThat(observed.at("/pacing/wouldWaitMillis").asDouble()).isPositive();
      assertThat(observed.at("/allocators/0/name").asText()).isEqualTo("batch-#");

      operator.run("set", "mode=pace").succeeded();
      assertThat(operator.run("top").succeeded().stdout()).contains("pace", "runway", "batch-#");
      // The first window lets the controller settle. The next ones count, whatever they show.
      stallsInWindow(child);
      long stallsPaced = stallsInWindow(child) + stallsInWindow(child);
      assertThat(stallsPaced).isLessThanOrEqualTo(2 * stallsBefore / 10);

      JsonNode last = operator.run("detach", "-o", "report.json").succeeded().report();
      assertThat(last.at("/allocators/0/waits").asLong()).isPositive();
      assertThat(fork.folder().resolve("final.html")).content().contains("batch-#");

      long stallsAtDetach = child.gcLog().stalls();
      child.awaitThat("stalls again", () -> child.gcLog().stalls() > stallsAtDetach + 10);
      String jcmd = jdk.tool("jcmd").toString();
      assertThat(Child.run(jcmd, Long.toString(child.pid()), "Thread.print").succeeded().stdout())
          .contains("batch-0")
          .doesNotContain("\"allocpacer-", "dev.allocpacer.pacing");
    }
  }

  private static long stallsInWindow(Child child) {
    long before = child.gcLog().stalls();
    try {
      Thread.sleep(WINDOW.toMillis());
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return child.gcLog().stalls() - before;
  }
}
