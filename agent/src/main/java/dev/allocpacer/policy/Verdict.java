package dev.allocpacer.policy;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;

/** Keeps checking that waiting helps, and learns how much caution the collector needs. */
final class Verdict {
  /** Trouble despite pacing widens the margin by this much, up to a most. */
  private static final double CAUTION_STEP = 1.5;

  private static final double MOST_CAUTION = 5;

  /** The margin narrows again over about a hundred clean cycles. */
  private static final double CAUTION_KEPT = 0.99;

  /** Troubled cycles in a row, at the widest margin, after which pacing is taken to be useless. */
  private static final int HOPELESS_CYCLES = 3;

  /** Predicted cycles without any collection ending, after which the collector counts as stuck. */
  private static final double STUCK_CYCLES = 8;

  private static final double STUCK_SECONDS = 3;
  private static final double FIRST_REST_SECONDS = 10;
  private static final double LONGEST_REST_SECONDS = 600;

  private final HeapFlow flow;
  private Reason standDown = Reason.NONE;
  private double caution = 1;
  private double restSeconds = FIRST_REST_SECONDS;
  private long restUntilNanos;
  private int hopelessCycles;
  private long collections;
  private long oldCycles;
  private long movedNanos;
  private boolean pacedAllCycle;
  private boolean troubledCycle;
  private boolean hadSpare = true;
  private int barrenCycles;
  private long reclaimedAtCycle;

  Verdict(HeapFlow flow) {
    this.flow = flow;
  }

  double caution() {
    return caution;
  }

  /** Returns why not to pace, or {@link Reason#NONE}. */
  Reason judge(HeapReading heap, Demand demand, Room room, boolean pacing, boolean trouble) {
    pacedAllCycle &= pacing && demand.enforced;
    troubledCycle |= trouble;
    hadSpare |= room.spareBytes() > room.headroomBytes / 4;
    if (heap.oldCycles != oldCycles) {
      oldCycles = heap.oldCycles;
      cycleEnded(heap, room, pacing);
    }
    if (heap.collections() != collections || room.spareBytes() > 0 || !pacing) {
      collections = heap.collections();
      movedNanos = heap.nowNanos;
      liftIf(Reason.STUCK, pacing || room.spareBytes() > 0);
    } else if ((heap.nowNanos - movedNanos) / 1e9
        > Math.max(STUCK_SECONDS, STUCK_CYCLES * room.cycleSeconds)) {
      standDown = Reason.STUCK;
    }
    liftIf(Reason.STUCK, heap.oldCycles != oldCycles);
    liftIf(Reason.NOT_HELPING, heap.nowNanos - restUntilNanos > 0);
    liftIf(Reason.LEAK, room.spareBytes() > room.headroomBytes);
    return standDown;
  }

  private void cycleEnded(HeapReading heap, Room room, boolean pacing) {
    liftIf(Reason.STUCK, true);
    double reclaimed = (double) (flow.reclaimedBytes() - reclaimedAtCycle);
    reclaimedAtCycle = flow.reclaimedBytes();
    // Two cycles, because what is allocated during one is freed only by the next.
    barrenCycles = hadSpare ? 0 : barrenCycles + 1;
    if (pacing && barrenCycles >= 2) {
      standDown = Reason.LEAK;
    }
    liftIf(Reason.LEAK, reclaimed > 4 * room.headroomBytes && hadSpare);
    if (pacedAllCycle && troubledCycle) {
      hopelessCycles += caution >= MOST_CAUTION ? 1 : 0;
      caution = Math.min(MOST_CAUTION, caution * CAUTION_STEP);
    } else {
      hopelessCycles = 0;
      caution = Math.max(1, caution * CAUTION_KEPT);
    }
    if (hopelessCycles >= HOPELESS_CYCLES) {
      standDown = Reason.NOT_HELPING;
      restUntilNanos = heap.nowNanos + (long) (restSeconds * 1e9);
      restSeconds = Math.min(LONGEST_REST_SECONDS, restSeconds * 2);
    }
    pacedAllCycle = true;
    troubledCycle = false;
    hadSpare = false;
  }

  private void liftIf(Reason reason, boolean over) {
    if (standDown == reason && over) {
      standDown = Reason.NONE;
    }
  }
}
