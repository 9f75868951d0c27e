package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.rate.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Live data that grows: a backlog, which drains if its producer is held, a leak and a cache. */
class GrowthScenarioTest {
  private static final double MB = ModelHeap.MB;

  private Looper producer;
  private double producerMb;

  private World growing(World world, double drainedMbPerSecond) {
    new Looper(world, "request", seconds -> 16).catchesUp = true;
    producer = new Looper(world, "producer", seconds -> producerMb);
    producerMb = 240;
    producer.keeps = 1;
    producer.drainedMbPerSecond = drainedMbPerSecond;
    return world;
  }

  private World paced(Heaps heaps, long seed, double drainedMbPerSecond) {
    return growing(new World(heaps.of(512, 60), seed).paced(""), drainedMbPerSecond);
  }

  private static void runUntilLive(World world, double heaps) {
    double end = world.seconds() + 10;
    while (world.heap.live() < heaps * world.heap.max) {
      assertThat(world.run(0.01).seconds()).isLessThan(end);
    }
  }

  @ParameterizedTest
  @CsvSource({"G1, 13", "G1, 100", "ZGC, 13", "ZGC, 100", "SHENANDOAH, 13", "SHENANDOAH, 100"})
  void aBacklogIsHeldForAsLongAsItDrains(Heaps heaps, double drainedMb) {
    World alone = growing(new World(heaps.of(512, 60), 1), drainedMb).run(30);
    assertThat(alone.troubles()).isGreaterThan(15);
    Seeds.each(
        seed -> {
          World paced = paced(heaps, seed, drainedMb).run(15);
          assertThat(paced.outOfMemoryErrors).isZero();
          assertThat(paced.wasIn(Reason.LEAK)).isFalse();
          // Data that halves between two holds could be a table that is built anew.
          assertThat(paced.wasIn(Reason.BACKLOG) || drainedMb > 50).isTrue();
          assertThat(paced.troubles())
              .isLessThanOrEqualTo(drainedMb < 50 ? 8 : alone.troubles() / 2);
          assertThat(paced.waitedSeconds("request")).isZero();
          assertThat(producer.kept.total()).as("the consumers have work").isPositive();
        });
  }

  @ParameterizedTest
  @ValueSource(doubles = {5, 13, 40})
  void aBacklogIsHeldBetweenFullCollectionsToo(double drainedMb) {
    World alone = growing(new World(Heaps.SERIAL.of(512, 60), 1), drainedMb).run(30);
    Seeds.each(
        seed -> {
          World paced = paced(Heaps.SERIAL, seed, drainedMb).run(30);
          assertThat(paced.outOfMemoryErrors).isZero();
          assertThat(paced.wasIn(Reason.BACKLOG)).isTrue();
          assertThat(paced.pausedSeconds).isLessThan(alone.pausedSeconds / 2);
          assertThat(paced.waitedSeconds("request")).isZero();
          assertThat(producer.kept.total()).as("the consumers have work").isPositive();
        });
  }

  @ParameterizedTest
  @EnumSource
  void aLeakStillFailsWithinSeconds(Heaps heaps) {
    Seeds.each(
        seed -> {
          World paced = paced(heaps, seed, 0);
          while (paced.outOfMemoryErrors == 0) {
            assertThat(paced.run(0.05).seconds()).isLessThan(60);
          }
          assertThat(paced.waitedSeconds("producer")).isLessThan(8);
        });
  }

  @Test
  void aLeakStandsPacingDownUntilMemoryIsBack() {
    World paced = growing(new World(Heaps.ZGC.of(640, 200), 1).paced(""), 0);
    new Looper(paced, "batch", seconds -> 1500);
    assertThat(paced.run(30).isIn(Reason.LEAK)).isTrue();
    assertThat(paced.measureFromHere().run(5).waitedSeconds("")).isZero();
    producer.keeps = 0;
    producer.kept.drop(producer.kept.total());
    assertThat(paced.run(180).measureFromHere().run(10).stalledSeconds("request")).isLessThan(0.01);
  }

  @ParameterizedTest
  @EnumSource
  void aCacheThatIsLoadedIntoThreeQuartersOfTheHeapHoldsNobodyUp(Heaps heaps) {
    Seeds.each(
        seed -> {
          World paced = paced(heaps, seed, 0);
          runUntilLive(paced, 0.75);
          producerMb = 0;
          assertThat(paced.run(5).waitedSeconds("")).isZero();
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void aCacheThatAllButFillsTheHeapHoldsUpItsLoaderOnceAndBriefly(Heaps heaps) {
    Seeds.each(
        seed -> {
          World paced = paced(heaps, seed, 0);
          runUntilLive(paced, 0.88);
          producer.keeps = 0;
          assertThat(paced.run(10).waitedSeconds("")).isLessThan(3);
          assertThat(paced.measureFromHere().run(5).waitedSeconds("")).isZero();
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "ZGC", "SERIAL"})
  void workThatFollowsTheLoadingOfAFullHeapIsNotTakenForTheLoader(Heaps heaps) {
    Seeds.each(
        seed -> {
          World paced = new World(heaps.of(640, 10), seed).paced("");
          producer = new Looper(paced, "loader", seconds -> producerMb);
          producerMb = 600;
          producer.keeps = 1;
          runUntilLive(paced, 0.86);
          producerMb = 0;
          new Looper(paced, "request", seconds -> 2);
          new Looper(paced, "worker", seconds -> 25);

          assertThat(paced.run(5).waitedSeconds("worker")).isZero();
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void aTableThatIsRebuiltBesideTheOldOneIsHeldUpOnceAtMost(Heaps heaps) {
    Seeds.each(
        seed -> {
          World paced = paced(heaps, seed, 0);
          for (int reload = 0; reload < 10; reload++) {
            runUntilLive(paced, 0.7);
            producer.kept.drop(150 * MB);
            producer.keeps = 0;
            paced.run(1);
            producer.keeps = 1;
          }
          assertThat(paced.waitedSeconds("")).as("a marking or two").isLessThan(3);
          assertThat(paced.wasIn(Reason.BACKLOG)).isFalse();
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void aProducerIsLetGoWhenItsBytesNoLongerStay(Heaps heaps) {
    Seeds.each(
        seed -> {
          World paced = paced(heaps, seed, 13).run(6);
          assertThat(paced.wasIn(Reason.GROWING)).isTrue();
          producer.keeps = 0;
          assertThat(paced.run(7).measureFromHere().run(5).waitedSeconds("")).isZero();
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void aSoftCacheThatFillsTheHeapAgainAndAgainIsTestedOnlyRarely(Heaps heaps) {
    Seeds.each(
        seed -> {
          World paced = paced(heaps, seed, 0);
          paced.heap.softlyHeld.add(producer.kept);
          assertThat(paced.run(15).waitedSeconds("producer")).isLessThan(4);
          assertThat(paced.measureFromHere().run(10).waitedSeconds("producer")).isLessThan(0.2);
        });
  }
}
