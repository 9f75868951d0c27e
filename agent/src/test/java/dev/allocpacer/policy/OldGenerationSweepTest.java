package dev.allocpacer.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.HeapReading;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OldGenerationSweepTest {
  private static final long MB = 1 << 20;

  private final OldGenerationSweep drain = new OldGenerationSweep();
  private final HeapReading heap = new HeapReading();
  private final Demand demand = new Demand();
  private final Allowance allowance = new Allowance();
  private int collections;

  @BeforeEach
  void jam() {
    heap.maxBytes = 448 * MB;
    heap.oldUsedBytes = 390 * MB;
    demand.canCollect = true;
    demand.queueing = true;
    demand.startLacksRoom = true;
  }

  /** Ticks for this long, and returns whether tasks may start at the end. */
  private boolean admitsAfter(int millis) {
    for (int tick = 0; tick < millis / 2; tick++) {
      heap.nowNanos += 2_000_000;
      allowance.reset();
      drain.decide(heap, demand, allowance);
      collections += allowance.collect ? 1 : 0;
      demand.collecting |= allowance.collect;
    }
    return allowance.startBytes > 0;
  }

  @Test
  void runningTasksFinishThenOneCollectionEndsThenTasksStartAgain() {
    demand.tasksRunning = 1;
    assertThat(admitsAfter(100)).isFalse();
    assertThat(collections).isZero();
    demand.tasksRunning = 0;
    assertThat(admitsAfter(600)).isFalse();
    demand.collecting = false;
    heap.oldUsedBytes = 190 * MB;
    assertThat(admitsAfter(10)).isTrue();
    assertThat(collections).isOne();
  }

  @Test
  void anOldGenerationThatIsLiveIsNotDrainedAgain() {
    admitsAfter(100);
    demand.collecting = false;
    assertThat(admitsAfter(60_000)).isTrue();
    assertThat(collections).isOne();
  }

  @Test
  void collectionsThatTakeTooLongAreAskedForEverMoreRarely() {
    for (int round = 0; round < 120; round++) {
      admitsAfter(5000);
      demand.collecting &= allowance.startBytes == 0;
    }
    assertThat(collections).isBetween(2, 12);
  }

  @Test
  void nothingIsHeldWhereACollectionWouldStopTheWorld() {
    demand.canCollect = false;
    assertThat(admitsAfter(100)).isTrue();
    assertThat(collections).isZero();
  }
}
