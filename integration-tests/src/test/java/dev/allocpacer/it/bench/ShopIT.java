package dev.allocpacer.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Spring Boot with more heavy requests than its heap holds, and default options. */
@Isolated
class ShopIT {
  private static final Jdk JDK = Jdk.newest();

  static Stream<Arguments> servers() {
    Stream<Boolean> virtual = JDK.version() >= 21 ? Stream.of(false, true) : Stream.of(false);
    return virtual.flatMap(each -> Stream.of(Gc.G1, Gc.SERIAL).map(gc -> Arguments.of(gc, each)));
  }

  private static Fork shop(Gc gc) {
    // The second compiler would take one of two processors for the whole of so short a run.
    return Fork.on(JDK)
        .gc(gc)
        .flags(ShopRun.HEAP, "-XX:TieredStopAtLevel=1")
        .gcLog()
        .agentWithReport();
  }

  /** Unpaced, none ends, and there are dozens of full collections. */
  @ParameterizedTest
  @MethodSource("servers")
  void nineExportsAtOnceAllSucceed(Gc gc, boolean virtualThreads) {
    Fork shop = shop(gc).flags(virtualThreads ? List.of(ShopRun.VIRTUAL_THREADS) : List.of());

    ShopRun run =
        ShopRun.of(shop, JDK, ShopRun.Phase.EXPORTS, List.of("-Dwarmup=1", "-Dseconds=60"));

    assertThat(run.line().path("exports_done").asInt()).isEqualTo(9);
    assertThat(run.errors()).isZero();
    // Serial has no other way to free what an export has left in the old generation. It needs more
    // when queued exports have grown under a lock, where they could not wait.
    assertThat(run.fullCollections()).isLessThanOrEqualTo(gc == Gc.SERIAL ? 2 * 9 : 2);
  }

  @Tag("long")
  @Test
  void constantOverloadOfThreeKindsFailsNobody() {
    ShopRun run =
        ShopRun.of(shop(Gc.G1), JDK, ShopRun.Phase.MIXED, List.of("-Dwarmup=2", "-Dseconds=6"));

    assertThat(run.line().path("exports_done").asInt()).isPositive();
    assertThat(run.errors()).isZero();
    assertThat(run.fullCollections()).isLessThanOrEqualTo(2);
  }
}
