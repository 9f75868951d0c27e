package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.policy.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Live data that grows: a backlog, which drains if its producer is held, and a leak. */
class GrowthScenarioTest {
  private Looper producer;

  private World growing(World world, double drainedMbPerSecond) {
    new Looper(world, "request", seconds -> 16).catchesUp = true;
    producer = new Looper(world, "producer", seconds -> 240);
    producer.keeps = 1;
    producer.drainedMbPerSecond = drainedMbPerSecond;
    return world;
  }

  private static void runUntilGrowing(World world, boolean growing) {
    double end = world.seconds() + 5;
    while (world.isIn(Reason.GROWING) != growing) {
      assertThat(world.run(0.01).seconds()).isLessThan(end);
    }
  }

  private static double secondsToError(World world) {
    while (world.outOfMemoryErrors == 0 && world.seconds() < 60) {
      world.run(0.05);
    }
    return world.seconds();
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "ZGC", "SHENANDOAH"})
  void aBacklogIsHeldForAsLongAsItDrains(Heaps heaps) {
    assertThat(growing(new World(heaps.of(512, 60), 1), 13).run(30).troubles()).isGreaterThan(15);
    World paced = growing(new World(heaps.of(512, 60), 1).paced(""), 13).run(60);
    assertThat(paced.outOfMemoryErrors).isZero();
    assertThat(paced.wasIn(Reason.LEAK)).isFalse();
    assertThat(paced.troubles()).isLessThanOrEqualTo(3);
    assertThat(producer.kept.total()).as("the consumers have work").isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void aLeakStillFailsWithinSeconds(Heaps heaps) {
    World paced = growing(new World(heaps.of(512, 60), 1).paced(""), 0);
    assertThat(secondsToError(paced)).isLessThan(60);
    assertThat(paced.waitedSeconds("producer")).isLessThan(8);
  }

  @Test
  void aLeakStandsPacingDownUntilMemoryIsBack() {
    World paced = growing(new World(Heaps.ZGC.of(640, 200), 1).paced(""), 0);
    new Looper(paced, "batch", seconds -> 1500);
    assertThat(paced.run(30).isIn(Reason.LEAK)).isTrue();
    assertThat(paced.measureFromHere().run(5).waitedSeconds("")).isZero();
    producer.keeps = 0;
    producer.kept.drop(producer.kept.total());
    assertThat(paced.run(5).measureFromHere().run(10).stalledSeconds("request")).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"ZGC", "SHENANDOAH"})
  void dataThatGrowsAndThenDiesAtOnceHoldsNobodyUp(Heaps heaps) {
    ConcurrentHeap heap = (ConcurrentHeap) heaps.of(512, 60);
    // Early cycles find the growth while there is still room.
    heap.startsAtFreeShare = 0.9;
    World paced = growing(new World(heap, 1).paced(""), 0);
    runUntilGrowing(paced, true);
    producer.keeps = 0;
    producer.kept.drop(producer.kept.total());
    while (paced.heap.reading.usedBytes > 150 * ModelHeap.MB) {
      assertThat(paced.run(0.01).seconds()).isLessThan(10);
    }
    assertThat(paced.run(0.02).measureFromHere().run(0.8).waitedSeconds("")).isZero();
    assertThat(paced.wasIn(Reason.GROWING)).isFalse();
  }

  @Test
  void growthThatIsOverBeforeAnybodyHasWaitedIsNotTested() {
    World paced = growing(new World(Heaps.G1.of(512, 60), 1).paced(""), 0);
    // The sites that it allocates at have yet to be rewritten.
    producer.safe = false;
    runUntilGrowing(paced, true);
    producer.keeps = 0;
    paced.run(0.9);
    producer.safe = true;

    assertThat(paced.run(5).waitedSeconds("")).isZero();
  }

  @Test
  void dataThatHasBeenLoadedHoldsUpItsLoaderOnceAndBriefly() {
    World paced = growing(new World(Heaps.G1.of(512, 60), 1).paced(""), 0);
    while (paced.waitedSeconds("producer") == 0) {
      assertThat(paced.run(0.01).seconds()).isLessThan(5);
    }
    producer.keeps = 0;

    assertThat(paced.run(5).isIn(Reason.GROWING)).isFalse();
    assertThat(paced.measureFromHere().run(60).waitedSeconds("")).isZero();
  }

  @Test
  void aSoftCacheThatFillsTheHeapAgainAndAgainIsTestedOnlyRarely() {
    World paced = growing(new World(Heaps.G1.of(512, 60), 1).paced(""), 0);
    paced.heap.softlyHeld.add(producer.kept);
    assertThat(paced.run(30).waitedSeconds("producer")).isLessThan(4);
  }

  @Test
  void clearingASoftCacheStartsNoNewWaits() {
    World paced = new World(Heaps.G1.of(512, 60), 1).paced("");
    new Looper(paced, "request", seconds -> 16).catchesUp = true;
    for (int i = 0; i < 4; i++) {
      producer = new Looper(paced, "producer-" + i, seconds -> 300);
      producer.keeps = 1;
      paced.heap.softlyHeld.add(producer.kept);
    }

    assertThat(paced.run(4).wasIn(Reason.GROWING)).isTrue();

    assertThat(paced.measureFromHere().run(25).waitedSeconds("")).isZero();
  }

  @Test
  void whatOnlySeemedToGrowIsNoBacklogAlthoughItTakesSeveralCyclesToFree() {
    ConcurrentHeap heap = (ConcurrentHeap) Heaps.ZGC.of(640, 100);
    heap.processors = 32;
    heap.startsAtFreeShare = 0.9;
    World paced = growing(new World(heap, 1).paced(""), 0);
    // After growth that has passed, the next is tested late.
    runUntilGrowing(paced, true);
    producer.kept.drop(producer.kept.total());
    runUntilGrowing(paced, false);
    runUntilGrowing(paced, true);
    producer.keeps = 0;
    while (heap.live() > 380 * ModelHeap.MB) {
      producer.kept.drop(25 * ModelHeap.MB);
      paced.run(0.1);
    }

    assertThat(paced.run(1).measureFromHere().run(10).waitedSeconds("")).isZero();
  }
}
