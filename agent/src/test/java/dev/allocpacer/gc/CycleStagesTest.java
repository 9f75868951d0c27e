package dev.allocpacer.gc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CycleStagesTest {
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
  void g1DoesNotCountAsMarkingUntilItsMixedCollectionsAreOver() {
    G1Stage stage = new G1Stage();
    stage.youngCollection(false, true);
    assertThat(stage.markingPause()).as("remark").isFalse();
    assertThat(stage.marking()).isTrue();
    assertThat(stage.markingPause()).as("cleanup").isTrue();
    stage.youngCollection(false, true);
    stage.youngCollection(true, true);
    assertThat(stage.marking()).isFalse();
    stage.youngCollection(false, true);
    assertThat(stage.marking()).isTrue();
  }

  @Test
  void thePauseOfAnAbortedMarkingIsNotTakenForTheNextRemark() {
    G1Stage stage = new G1Stage();
    stage.fullCollection();
    stage.markingPause();
    stage.youngCollection(false, true);
    assertThat(stage.markingPause()).isFalse();
  }
}
