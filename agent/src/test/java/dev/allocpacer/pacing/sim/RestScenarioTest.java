package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.rate.Reason;
import org.junit.jupiter.api.Test;

/** When pacing begins, what it may cost, and when it rests. */
class RestScenarioTest {
  /** Two batch threads beside a request thread. */
  private static World loaded(World world, double batchMb, double churn) {
    new Looper(world, "batch-0", seconds -> batchMb / 2).churn = churn;
    new Looper(world, "batch-1", seconds -> batchMb / 2).churn = churn;
    new Looper(world, "request", seconds -> 16).catchesUp = true;
    return world;
  }

  /** An overload that pacing cures. */
  private static World overloaded(long seed) {
    return loaded(new World(Heaps.ZGC.of(640, 200), seed).paced(""), 3000, 0).run(4);
  }

  /** A G1 whose old generation is always within the law's margin, and which copes. */
  private static World fullButFine(long seed) {
    return loaded(new World(Heaps.G1.of(640, 570), seed).paced(""), 400, 0).run(2);
  }

  /** Adds stalls that no waiting prevents. */
  private static void stall(World world, int times, double apartSeconds) {
    for (int i = 0; i < times; i++) {
      world.pacer().noteTrouble();
      world.heap.pause(0.5);
      world.run(apartSeconds);
    }
  }

  @Test
  void oneStallStartsNothing() {
    Seeds.each(
        seed -> {
          World world = fullButFine(seed);
          stall(world, 1, 5);
          assertThat(world.wasIn(Reason.TROUBLE)).isFalse();
          assertThat(world.waitedSeconds("")).isZero();
        });
  }

  @Test
  void stallsThatDelayUnderOneRequestInAHundredStartNothing() {
    World world = fullButFine(1);
    stall(world, 3, 60);
    assertThat(world.wasIn(Reason.TROUBLE)).isFalse();
  }

  @Test
  void pacingThatTwoStallsBeganInErrorEndsWithinSeconds() {
    Seeds.each(
        seed -> {
          World world = fullButFine(seed);
          stall(world, 2, 1);
          assertThat(world.wasIn(Reason.TROUBLE)).isTrue();
          assertThat(world.measureFromHere().run(10).mbPerSecond("batch")).isGreaterThan(200);
          assertThat(world.measureFromHere().run(5).armedSeconds).isZero();
        });
  }

  @Test
  void aStallNowAndThenIsNoVerdictOnPacing() {
    World world = overloaded(1);
    stall(world, 4, 30);
    assertThat(world.wasIn(Reason.NOT_PAYING)).isFalse();
  }

  @Test
  void constantStallsEndPacingWithinSecondsAndRestingCostsNothing() {
    Seeds.each(
        seed -> {
          World world = overloaded(seed);
          stall(world, 5, 1.2);
          assertThat(world.isIn(Reason.NOT_PAYING)).isTrue();
          stall(world.measureFromHere(), 5, 1.2);
          assertThat(world.waitedSeconds("") + world.armedSeconds).isZero();
          assertThat(world.ticks).as("ten a second, and one for each stall").isLessThan(100);
          assertThat(world.pacer().canary().isMeasuring()).isFalse();
        });
  }

  @Test
  void pacingThatNeverHelpsTakesAboutTwoPercentOfTheTime() {
    World world = overloaded(1);
    stall(world, 5, 1.2);
    stall(world.measureFromHere(), 250, 1.2);
    assertThat(world.waitedSeconds("batch-0")).isBetween(0.1, 0.03 * 300);
  }

  @Test
  void pacingIsTriedAgainAfterARest() {
    World world = overloaded(1);
    stall(world, 5, 1.2);
    assertThat(world.run(130).measureFromHere().run(10).stalledSeconds("request")).isZero();
  }

  @Test
  void heavyWorkKeepsHalfOfItsThroughputWhereTheLawWouldLeaveItLess() {
    Seeds.each(
        seed -> {
          World alone = loaded(new World(Heaps.G1.of(640, 440), seed), 3000, 0.3).run(10);
          World paced = loaded(new World(Heaps.G1.of(640, 440), seed).paced(""), 3000, 0.3).run(10);
          assertThat(paced.waitedSeconds("batch")).isPositive();
          assertThat(paced.mbPerSecond("batch")).isGreaterThan(alone.mbPerSecond("batch") / 2);
        });
  }
}
