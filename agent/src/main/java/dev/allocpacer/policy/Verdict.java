package dev.allocpacer.policy;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.BackOff;

/** Keeps checking that waiting helps, and learns how much caution the collector needs. */
final class Verdict {
  /** Trouble despite pacing widens the margin by this much, up to a most. */
  private static final double CAUTION_STEP = 1.5;

  private static final double MOST_CAUTION = 5;

  /** The margin narrows again over about a hundred clean cycles. */
  private static final double CAUTION_KEPT = 0.985;

  /**
   * A full collection on G1 despite pacing counts one, a troubled cycle at the widest margin a
   * half, and the count fades by the cycle. Two full collections within about twenty cycles reach
   * the bound: that often, they are the tail latency, and waiting only costs throughput. A mixed
   * collection that fails despite pacing reaches it at once.
   */
  private static final double FAILURES_KEPT = 0.95;

  private static final double HOPELESS = 1.35;

  /**
   * What is allocated during one cycle is freed only by the next, so one barren cycle is normal.
   */
  private static final int BARREN_CYCLES = 2;

  /**
   * With generations, held allocators may never bring the second about. It is awaited this long.
   */
  private static final long SECOND_OPINION_NANOS = 250_000_000;

  /**
   * With no collection ending in this many predicted cycles, and seconds, the collector is stuck.
   */
  private static final double STUCK_CYCLES = 8;

  private static final double STUCK_SECONDS = 3;
  private static final long FIRST_REST_NANOS = 30_000_000_000L;

  private final HeapFlow flow;
  private final MixedCollections mixed = new MixedCollections();
  private final BackOff rest = new BackOff(FIRST_REST_NANOS);
  private long reclaimedBytes;
  private Reason standDown = Reason.NONE;
  private double caution = 1;
  private double failures;

  private long collections;
  private long oldCycles;
  private long movedNanos;
  private long hopefulNanos;
  private int barrenCycles;
  private int fruitfulCycles;

  // Of the cycle under way.
  private boolean pacedThroughout;
  private boolean troubled;
  private boolean hadSpare = true;

  Verdict(HeapFlow flow) {
    this.flow = flow;
  }

  double caution() {
    return caution;
  }

  /** Returns why not to pace, or {@link Reason#NONE}. */
  Reason judge(HeapReading heap, Demand demand, Room room, boolean engaged, boolean trouble) {
    boolean pacing = engaged && standDown == Reason.NONE && !demand.alone;
    pacedThroughout &= pacing && demand.enforced;
    troubled |= trouble;
    hadSpare |= !room.cramped && room.spareBytes() > room.headroomBytes / 4;
    if (mixed.failedDespitePacing(heap, demand, pacedThroughout)) {
      failures += HOPELESS;
    }
    if (heap.oldCycles != oldCycles) {
      oldCycles = heap.oldCycles;
      cycleEnded(heap.nowNanos, room, pacing);
    }
    if (heap.oldCycleRunning || hadSpare || !pacing || barrenCycles == 0) {
      hopefulNanos = heap.nowNanos;
    } else if (heap.nowNanos - hopefulNanos > SECOND_OPINION_NANOS && room.cautionHelps()) {
      standDown = Reason.LEAK;
    }
    boolean moving = heap.collections() != collections || room.spareBytes() > 0;
    collections = heap.collections();
    if (moving || !pacing || !demand.enforced) {
      movedNanos = heap.nowNanos;
    } else if ((heap.nowNanos - movedNanos) / 1e9
        > Math.max(STUCK_SECONDS, STUCK_CYCLES * room.cycleSeconds)) {
      standDown = Reason.STUCK;
    }
    boolean over =
        switch (standDown) {
          case STUCK -> moving;
          case NOT_HELPING, FULL_COLLECTIONS -> !rest.isResting(heap.nowNanos);
          case LEAK ->
              fruitfulCycles >= BARREN_CYCLES || room.spareBytes() > 4 * room.headroomBytes;
          default -> false;
        };
    standDown = over ? Reason.NONE : standDown;
    return standDown;
  }

  private void cycleEnded(long nowNanos, Room room, boolean pacing) {
    long reclaimed = flow.reclaimedBytes() - reclaimedBytes;
    boolean barren = !hadSpare && (room.cramped || reclaimed < room.barrenBytes);
    reclaimedBytes = flow.reclaimedBytes();
    barrenCycles = barren && pacing ? barrenCycles + 1 : 0;
    // Unpaced threads take freed memory at once, so free memory alone may never show a recovery.
    boolean fruitful = reclaimed > 1.5 * room.barrenBytes || room.spareBytes() > room.headroomBytes;
    fruitfulCycles = fruitful && !room.cramped ? fruitfulCycles + 1 : 0;
    if (barrenCycles >= BARREN_CYCLES) {
      standDown = Reason.LEAK;
    }
    if (!pacedThroughout || !troubled) {
      caution = Math.max(1, caution * CAUTION_KEPT);
    } else if (room.cautionHelps() && caution < MOST_CAUTION / CAUTION_STEP) {
      caution *= CAUTION_STEP;
    } else {
      failures += room.cautionHelps() ? 0.5 : 1;
    }
    if (failures >= HOPELESS) {
      failures = 0;
      standDown = room.cautionHelps() ? Reason.NOT_HELPING : Reason.FULL_COLLECTIONS;
      rest.failed(nowNanos);
    }
    failures *= FAILURES_KEPT;
    pacedThroughout = true;
    troubled = false;
    hadSpare = false;
  }
}
