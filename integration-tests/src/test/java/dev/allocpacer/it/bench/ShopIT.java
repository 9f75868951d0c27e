package dev.allocpacer.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShopIT {
  @Test
  void exportsThatFitAllSucceedUnderTheAgent() {
    Jdk jdk = Jdk.newest();
    Fork server =
        Fork.on(jdk)
            .gc(Gc.G1)
            .flags("-Xmx512m", "-XX:TieredStopAtLevel=1")
            .gcLog()
            .agentWithReport();
    List<String> load = List.of("-Dwarmup=1", "-Dexports=3", "-Drows=200", "-Dseconds=90");

    ShopRun run = ShopRun.of(server, jdk, ShopRun.Phase.EXPORTS, load);

    assertThat(run.line().path("exports_done").asInt()).isEqualTo(3);
    assertThat(run.errors()).isZero();
    assertThat(run.fullCollections()).isZero();
  }
}
