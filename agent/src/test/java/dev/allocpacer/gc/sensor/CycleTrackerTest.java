package dev.allocpacer.gc.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.GcPhase;
import org.junit.jupiter.api.Test;

class CycleTrackerTest {
  private static final long MILLI = 1_000_000;

  @Test
  void zgcPhasesFollowItsPauses() {
    CycleTracker tracker = CycleTracker.forZgc();
    assertThat(tracker.update(4, 12)).isEqualTo(GcPhase.IDLE);
    assertThat(tracker.update(4, 13)).isEqualTo(GcPhase.MARK);
    assertThat(tracker.update(4, 15)).isEqualTo(GcPhase.EVACUATION);
    assertThat(tracker.update(5, 15)).isEqualTo(GcPhase.IDLE);
  }

  @Test
  void aCycleThatStartsInTheTickInWhichAnotherEndsIsSeen() {
    CycleTracker tracker = CycleTracker.forZgc();
    tracker.update(0, 0);
    tracker.update(0, 3);
    assertThat(tracker.update(1, 4)).isEqualTo(GcPhase.MARK);
    assertThat(tracker.update(3, 9)).as("whole cycles between ticks").isEqualTo(GcPhase.IDLE);
  }

  @Test
  void theExtraPausesOfACycleThatHasEndedDoNotPassForARunningOneForLong() {
    CycleTracker tracker = CycleTracker.forZgc();
    tracker.update(0, 0, 0, 0);
    tracker.update(1, 5, 30, 100 * MILLI);
    assertThat(tracker.update(1, 5, 30, 200 * MILLI)).isEqualTo(GcPhase.IDLE);
    assertThat(tracker.update(2, 8, 60, 300 * MILLI)).as("no carry-over").isEqualTo(GcPhase.IDLE);
  }

  @Test
  void aCycleThatHasShownASecondPauseMayTakeAnyTime() {
    CycleTracker tracker = CycleTracker.forZgc();
    tracker.update(0, 0, 0, 0);
    assertThat(tracker.update(1, 4, 30, 100 * MILLI)).isEqualTo(GcPhase.MARK);
    tracker.update(1, 5, 30, 120 * MILLI);
    assertThat(tracker.update(1, 5, 30, 9000 * MILLI)).isEqualTo(GcPhase.MARK);
  }

  @Test
  void aCycleThatCollectsTheYoungGenerationTwiceLeavesNoneRunning() {
    CycleTracker tracker = CycleTracker.forZgc();
    tracker.update(0, 0, 0, 0);
    tracker.update(0, 5, 0, 100 * MILLI);
    assertThat(tracker.update(1, 6, 100, 102 * MILLI)).isEqualTo(GcPhase.IDLE);
    tracker.update(1, 11, 100, 300 * MILLI);
    assertThat(tracker.update(2, 13, 200, 302 * MILLI)).as("the next").isEqualTo(GcPhase.MARK);
  }
}
