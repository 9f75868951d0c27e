package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code max-concurrent}, in a heap that has room for all. */
class BulkheadScenarioTest {
  /** It becomes heavy in its first tenth, and runs for about a second. */
  private static final Work EXPORT = Work.export(200, 0).inPages(20, 0.08);

  private static World world(String options) {
    return new World(Heaps.G1.of(2048, 50), 1).paced(options).run(0.2);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void soManyHeavyTasksRunAtOnceAndLightOnesOfTheirKindDoNotWait(int slots) {
    World world = world("max-concurrent=pool-#:" + slots);
    Pool pool = world.pool("pool", 32);
    Pool.Client exports = pool.once(EXPORT, 6);
    Pool.Client light = pool.atRate(Work.request(0.5).ofKind(Work.EXPORT), 50);
    int most = 0;
    while (exports.done() < 6 && world.seconds() < 10) {
      world.run(0.01);
      most = Math.max(most, exports.countBeyond(0.1));
    }

    assertThat(exports.done()).isEqualTo(6);
    assertThat(most).isEqualTo(slots);
    assertThat(light.waited).isZero();
  }

  @Test
  void otherPoolsProtectedOnesAndObservedOnesDoNotWait() {
    for (String options :
        new String[] {"other:1", "*:1,protect=pool-#", "*:1,mode=observe", "*:1,mode=off"}) {
      World world = world("max-concurrent=" + options);
      world.pool("pool", 8).once(EXPORT, 2);

      assertThat(world.run(2).waitedSeconds("pool")).as(options).isZero();
    }
  }

  @Test
  void aSlotsHolderThatStandsStillIsPassedAfterMaxQueueTime() {
    World world = world("max-concurrent=*:1,max-queue-time=2s");
    Pool.Client exports = world.pool("pool", 8).once(EXPORT, 2);
    exports.tie = Ties.barrier(2);

    world.run(2.5);
    assertThat(exports.countBeyond(0.1)).isOne();
    world.run(3);
    assertThat(exports.done()).isEqualTo(2);
  }

  @Test
  void liftingTheBoundLetsTheWaitersGo() {
    World world = world("max-concurrent=*:1");
    Pool.Client exports = world.pool("pool", 8).once(EXPORT, 6);
    world.run(0.5).pacer().set("");
    world.run(1.5);

    assertThat(exports.done()).isEqualTo(6);
  }
}
