package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StillnessTest {
  private final Stillness stillness = new Stillness();
  private final HeapReading heap = new HeapReading();
  private Rules rules = new Rules(Settings.defaults());
  private long troubles;

  private boolean lasts() {
    return stillness.lasts(heap, troubles, rules);
  }

  @Test
  void anyChangeOrHalfASecondCallsForOneDecision() {
    assertThat(lasts()).isFalse();
    List<Runnable> changes =
        List.of(
            () -> heap.usedBytes++,
            () -> heap.youngCollections++,
            () -> troubles++,
            () -> rules = new Rules(Settings.defaults()),
            () -> heap.nowNanos += 500_000_000);
    for (Runnable change : changes) {
      assertThat(lasts()).isTrue();
      change.run();
      assertThat(lasts()).isFalse();
    }
  }

  @Test
  void twoSecondsWithoutAChangeAreDormantUntilTheNextOne() {
    for (int tick = 0; tick <= 30; tick++) {
      heap.nowNanos += 100_000_000;
      lasts();
      assertThat(stillness.isDormant(heap.nowNanos)).as("tick %d", tick).isEqualTo(tick >= 20);
    }
    heap.usedBytes++;
    lasts();
    assertThat(stillness.isDormant(heap.nowNanos)).isFalse();
  }

  @Test
  void aDormantHeapGetsADecisionEveryTwoSeconds() {
    List<Integer> decided = new ArrayList<>();
    for (int tick = 0; tick <= 60; tick++) {
      heap.nowNanos += 100_000_000;
      if (!lasts()) {
        decided.add(tick);
      }
    }
    assertThat(decided).containsExactly(0, 5, 10, 15, 35, 55);
  }

  @Test
  void aRunningCycleIsNeverStill() {
    heap.phase = GcPhase.TRAVERSAL;
    lasts();
    assertThat(lasts()).isFalse();
  }
}
