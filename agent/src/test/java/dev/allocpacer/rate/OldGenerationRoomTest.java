package dev.allocpacer.rate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.steering.CollectorRequest;
import org.junit.jupiter.api.Test;

/** A heap of 1000 MB in regions of 4 MB. Eden takes 200 MB in 100 ms between two collections. */
class OldGenerationRoomTest {
  private static final long MB = 1 << 20;
  private static final long TICK_NANOS = 10_000_000;

  private final Forecasts forecasts = new Forecasts();
  private final OldGenerationRoom room = new OldGenerationRoom(forecasts);
  private final HeapReading heap = new HeapReading();
  private final Demand demand = new Demand();

  OldGenerationRoomTest() {
    heap.maxBytes = 1000 * MB;
    heap.oldMaxBytes = heap.maxBytes;
    heap.granuleBytes = 4 * MB;
    demand.canCollect = true;
  }

  private void tick(long allocatedMb) {
    heap.nowNanos += TICK_NANOS;
    heap.usedBytes += allocatedMb * MB;
    heap.phase = heap.oldCycleRunning ? GcPhase.TRAVERSAL : GcPhase.IDLE;
    forecasts.update(heap, allocatedMb * MB);
    room.measure(heap, demand, 1);
  }

  private void idle(int ticks) {
    for (int i = 0; i < ticks; i++) {
      tick(0);
    }
  }

  private void collect(long promotedMb) {
    heap.youngCollections++;
    heap.oldUsedBytes += promotedMb * MB;
    heap.largeArrayBytes = 0;
    heap.usedBytes = heap.oldUsedBytes;
    tick(0);
  }

  /** Runs eight young collections, which leave so much in the old generation. */
  private void promoteUpTo(long oldMb, long promotedMb) {
    heap.oldUsedBytes = (oldMb - 8 * promotedMb) * MB;
    heap.usedBytes = heap.oldUsedBytes;
    for (int collection = 0; collection < 8; collection++) {
      for (int i = 0; i < 10; i++) {
        tick(20);
      }
      collect(promotedMb);
    }
  }

  private void endMarking() {
    heap.oldCycleRunning = false;
    heap.mixedPending = true;
    heap.cycles++;
    heap.oldCycles++;
  }

  private void allocateArrays(long megabytes) {
    heap.largeArrayBytes += megabytes * MB;
    tick(megabytes);
  }

  @Test
  void anOldGenerationThatFillsDuringItsMarkingIsAWarning() {
    heap.oldCycleRunning = true;
    promoteUpTo(860, 30);
    tick(20);
    assertThat(room.forecast).isEqualTo(Reason.OLD_FILLING);
  }

  @Test
  void aFullHeapIsNoWarningOnceItsDataIsLoaded() {
    heap.oldCycleRunning = true;
    promoteUpTo(880, 100);
    tick(60);
    collect(0);
    tick(60);
    assertThat(room.forecast).isEqualTo(Reason.NONE);
    collect(0);
    heap.mixedPending = true;
    heap.oldCycleRunning = false;
    tick(70);
    assertThat(room.forecast).as("with the 5 % that G1 leaves").isEqualTo(Reason.NONE);
  }

  @Test
  void aMixedCollectionIsAskedForWhileATenthOfTheHeapIsFree() {
    promoteUpTo(600, 2);
    endMarking();
    while (room.request != CollectorRequest.COLLECT) {
      tick(10);
    }
    assertThat(heap.freeBytes()).isBetween(100 * MB, 150 * MB);
  }

  @Test
  void survivorsThatLeaveTheOldRegionsNoRoomAreAWarning() {
    promoteUpTo(700, 30);
    endMarking();
    tick(100);
    assertThat(room.forecast).isEqualTo(Reason.NONE);
    tick(140);
    assertThat(room.forecast).isEqualTo(Reason.RUNWAY);
  }

  @Test
  void afterAFullCollectionEveryMixedOneIsLookedAfter() {
    promoteUpTo(400, 2);
    endMarking();
    tick(100);
    assertThat(room.forecast).isEqualTo(Reason.NONE);
    demand.troubles++;
    tick(20);
    assertThat(room.forecast).isEqualTo(Reason.RUNWAY);
  }

  @Test
  void anArrayIsKeptRoomForInWholeRegions() {
    promoteUpTo(600, 2);
    endMarking();
    tick(0);
    double before = room.spareBytes();
    demand.largestBytes = 4 * MB + 1;
    tick(0);
    assertThat(before - room.spareBytes()).isEqualTo(8 * MB);
  }

  @Test
  void arraysMayFillTheHeapDuringAMarkingOnlyIfEdenCouldAllBecomeOld() {
    heap.oldCycleRunning = true;
    promoteUpTo(600, 2);
    tick(20);
    allocateArrays(379);
    assertThat(room.spareBytes()).isPositive();
    collect(0);
    tick(350);
    allocateArrays(49);
    assertThat(room.spareBytes()).isNegative();
  }

  @Test
  void whoeverWaitsGetsAMarkingAndAFullHeapAloneDoesNot() {
    promoteUpTo(910, 2);
    idle(100);
    assertThat(room.request).isEqualTo(CollectorRequest.STAND_BY);
    demand.waiting = true;
    tick(0);
    assertThat(room.request).isEqualTo(CollectorRequest.COLLECT);
  }

  @Test
  void aLullIsUsedForCollectingUntilNothingNewIsLeftToFind() {
    promoteUpTo(700, 30);
    int markings = 0;
    idle(100);
    while (room.request == CollectorRequest.COLLECT && markings < 10) {
      markings++;
      heap.mixedPending = false;
      heap.oldCycleRunning = true;
      idle(30);
      endMarking();
      idle(1);
    }
    assertThat(markings).as("one for the burst, and one that G1 adds").isEqualTo(2);
    assertThat(room.request).isEqualTo(CollectorRequest.STAND_BY);
  }

  @Test
  void withoutSteeringWaitingHelpsOnlyDuringAMarking() {
    demand.canCollect = false;
    demand.waiting = true;
    promoteUpTo(850, 30);
    assertThat(room.waitingHelps).isFalse();
    assertThat(room.request).isEqualTo(CollectorRequest.NONE);
    heap.oldCycleRunning = true;
    tick(0);
    assertThat(room.waitingHelps).isTrue();
    assertThat(room.spareBytes()).isNegative();
  }
}
