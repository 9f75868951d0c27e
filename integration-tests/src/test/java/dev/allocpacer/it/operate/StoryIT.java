package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import org.junit.jupiter.api.Test;

class StoryIT {
  @Test
  void anOperatorObservesPacesAndDetachesAJvm() {
    Jdk jdk = Jdk.oldest();
    Fork fork = Fork.on(jdk).gc(Gc.ZGC);
    try (Child child = Operator.serve(fork)) {
      Operator operator = new Operator(jdk, child);

      operator
          .run("attach", "mode=observe", "limit=job-*:1MB/s", OWN_STATE, "report=final.html")
          .succeeded();
      child.awaitThat(
          "a wait that was only observed",
          () -> operator.report().at("/pacing/wouldWaitMillis").asDouble() > 0);
      assertThat(operator.report().at("/pacing/waits").asLong()).isZero();

      operator.run("set", "mode=pace").succeeded();
      child.awaitThat("a wait", () -> operator.report().at("/pacing/waits").asLong() > 0);
      assertThat(operator.run("top").succeeded().stdout()).contains("pace", "runway", "job-#");

      JsonNode last = operator.run("detach", "-o", "report.json").succeeded().report();
      assertThat(last.at("/allocators/0/name").asText()).isEqualTo("job-#");
      assertThat(fork.folder().resolve("final.html")).content().contains("job-#");

      String[] threads = {jdk.tool("jcmd").toString(), Long.toString(child.pid()), "Thread.print"};
      child.awaitThat(
          "the end of the agent's threads",
          () -> !Child.run(threads).succeeded().stdout().contains("\"allocpacer-"));
    }
  }
}
