package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.rate.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The caps that an operator sets: {@code limit} and {@code max-gc-overhead}. */
class CapScenarioTest {
  private static World roomy(String options) {
    return new World(Heaps.ZGC.of(16_384, 100), 1).paced(options);
  }

  @ParameterizedTest
  @CsvSource({"2, 0, 500ms", "200, 0, 500ms", "2, 16, 500ms", "200, 16, 30s"})
  void aLimitHoldsItsThreadsToItsRate(int threads, double arrayMb, String maxDelay) {
    World world = roomy("limit=batch-#:200MB/s,max-delay=" + maxDelay);
    for (int i = 0; i < threads; i++) {
      new Looper(world, "batch-" + i, seconds -> 1000).arrayMb = arrayMb;
    }
    assertThat(world.run(2).measureFromHere().run(10).mbPerSecond("batch")).isBetween(190.0, 210.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"500ms", "30s"})
  void threadsAreBackAtTheLimitWithinASecondOfAnOverloadThatCouldNotWait(String maxDelay) {
    World world = roomy("limit=200MB/s,max-delay=" + maxDelay);
    new Looper(world, "loop", seconds -> seconds < 20 ? 1000 : 0).safe = false;
    new Looper(world, "worker", seconds -> 1000);
    assertThat(world.run(21).measureFromHere().run(1).mbPerSecond("worker"))
        .isBetween(190.0, 230.0);
  }

  @Test
  void aVeryLowLimitHolds() {
    World world = roomy("limit=10KB/s");
    new Looper(world, "worker", seconds -> 100);
    assertThat(1024 * world.run(2).measureFromHere().run(20).mbPerSecond("worker"))
        .isBetween(9.0, 11.0);
  }

  private static World onParallel(String options, double liveMb, double mbPerSecond) {
    World world =
        new World(new GenerationalHeap(Collector.PARALLEL, 640, liveMb), 1).paced(options);
    new Looper(world, "batch", seconds -> mbPerSecond).churn = 0.1;
    return world;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 10})
  void pausesAreHeldToTheOverheadTarget(int percent) {
    World world = onParallel("max-gc-overhead=" + percent + "%", 200, 1500);
    world.run(20).measureFromHere().run(100);
    assertThat(world.pausedSeconds).isBetween(percent / 2.0, percent * 1.2);
  }

  @Test
  void anOverheadTargetHoldsSoonAfterItIsSetOnAnOldJvm() {
    World world = onParallel("", 200, 1500).run(300);
    world.pacer().set("max-gc-overhead=5%");
    assertThat(world.run(3).measureFromHere().run(10).pausedSeconds).isLessThan(10 * 0.075);
  }

  @Test
  void anOverheadTargetThatIsMetCostsNothing() {
    assertThat(onParallel("max-gc-overhead=10%", 100, 100).run(120).armedSeconds).isZero();
  }

  @Test
  void troubleFromBeforeTheAdaptivePolicyWasChosenDoesNotEngageIt() {
    World world = roomy("policy=shenandoah");
    world.pacer().noteTrouble();
    world.run(1).pacer().set("policy=adaptive");
    assertThat(world.measureFromHere().run(1).wasIn(Reason.TROUBLE)).isFalse();
  }
}
