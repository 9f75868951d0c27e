package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tasks that leave the collector next to no room, even one at a time. */
class FullHeapScenarioTest {
  private Pool pool;

  private World serving(ModelHeap heap, long seed) {
    World world = new World(heap, seed).paced("");
    pool = world.pool("pool", 48);
    pool.atRate(Work.request(0.1), 200);
    return world.run(2).measureFromHere();
  }

  @Test
  void aTaskIsNotSlowedWhenLightWorkStallsUntilItEnds() {
    int finished = 0;
    for (long seed = 0; seed < 6; seed++) {
      World paced = serving(Heaps.ZGC.of(512, 100), seed);
      // The others take a third of the room, so the first fills the heap.
      Pool.Client exports = pool.once(Work.export(230, 1), 4);
      while (exports.done() + exports.failed < 4 && paced.seconds() < 60) {
        paced.run(0.1);
      }
      finished += exports.done() + exports.failed == 4 ? 1 : 0;
    }
    assertThat(finished).isGreaterThanOrEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL", "ZGC"})
  void theAgentTakesNoMemoryFromAHeapThatARunawayHasFilled(Heaps heaps) {
    World paced = serving(heaps.of(512, 80), 1);
    Pool.Client runaway = pool.once(Work.export(1e9, 1).inPages(4, 0.015), 1);
    assertThat(paced.run(0.5).pacer().canary().mayAllocate()).isTrue();

    boolean spared = false;
    while (runaway.failed == 0) {
      assertThat(paced.run(0.001).seconds()).isLessThan(200);
      spared |= !paced.pacer().canary().mayAllocate();
    }

    assertThat(spared).isTrue();
    assertThat(paced.run(10).pacer().canary().mayAllocate()).isTrue();
  }
}
