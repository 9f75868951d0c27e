package dev.allocpacer.pacing.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.rate.Allowance;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TickScheduleTest {
  private final TickSchedule schedule = new TickSchedule(2);
  private final HeapReading heap = new HeapReading();
  private Rules rules = new Rules(Settings.defaults(), 0);
  private long troubles;

  private boolean sleepsLongest() {
    return schedule.sleepNanos(heap.nowNanos, new Allowance(), 1 << 20) == 100_000_000;
  }

  private boolean lasts() {
    return !schedule.needsDecision(heap, troubles, rules);
  }

  @Test
  void anyChangeOrHalfASecondCallsForOneDecision() {
    assertThat(lasts()).isFalse();
    List<Runnable> changes =
        List.of(
            () -> heap.usedBytes++,
            () -> heap.youngCollections++,
            () -> troubles++,
            () -> rules = new Rules(Settings.defaults(), 0),
            () -> heap.nowNanos += 500_000_000);
    for (Runnable change : changes) {
      assertThat(lasts()).isTrue();
      change.run();
      assertThat(lasts()).isFalse();
    }
  }

  @Test
  void twoSecondsWithoutAChangeAreIdleUntilTheNextOne() {
    for (int tick = 0; tick <= 30; tick++) {
      heap.nowNanos += 100_000_000;
      lasts();
      assertThat(sleepsLongest()).as("tick %d", tick).isEqualTo(tick >= 20);
    }
    heap.usedBytes++;
    lasts();
    assertThat(sleepsLongest()).isFalse();
  }

  @Test
  void aFullHeapIsPolledLessOftenWhileItIsOnlyWatched() {
    Allowance allowance = new Allowance();
    allowance.measuring = true;
    assertThat(schedule.sleepNanos(0, allowance, 1 << 20)).isEqualTo(20_000_000);
    allowance.armed = true;
    assertThat(schedule.sleepNanos(0, allowance, 1 << 20)).isEqualTo(2_000_000);
  }

  @Test
  void anIdleHeapGetsADecisionEveryTwoSeconds() {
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
