package dev.allocpacer.policy;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.BackOff;

/**
 * Breaks the jam that heavy tasks cause in a young generation without room. A task that outlasts
 * two young cycles is promoted, its dead result keeps what it points to alive, and so the cycles
 * lengthen and the next task is promoted too. That feeds itself at any rate of admission. So no
 * task starts until the running ones have ended and one whole collection has swept up after them.
 */
final class OldGenerationSweep {
  private enum Stage {
    OPEN,
    FINISHING,
    COLLECTING
  }

  /**
   * The old generation is polluted when it has taken this much of what the last sweep left free.
   */
  private static final double POLLUTED = 0.25;

  /**
   * By now the queued tasks go ahead anyway. A heap that needs longer is tried ever more rarely.
   */
  private static final long MAX_NANOS = 2_000_000_000;

  private final BackOff rest = new BackOff(MAX_NANOS / 2);

  private Stage stage = Stage.OPEN;
  private long sinceNanos;
  private long sweptOldBytes;

  /** Takes each tick while pacing is on. */
  void decide(HeapReading heap, Demand demand, Allowance allowance) {
    long nanos = heap.nowNanos - sinceNanos;
    sweptOldBytes = Math.min(sweptOldBytes, heap.oldUsedBytes);
    if (stage == Stage.OPEN) {
      if (isJammed(heap, demand) && !rest.isResting(heap.nowNanos)) {
        stage = Stage.FINISHING;
        sinceNanos = heap.nowNanos;
      }
    } else if (nanos > MAX_NANOS) {
      stage = Stage.OPEN;
      rest.failed(heap.nowNanos);
    } else if (stage == Stage.COLLECTING && !demand.collecting) {
      stage = Stage.OPEN;
      rest.succeeded();
      sweptOldBytes = heap.oldUsedBytes;
    } else if (stage == Stage.FINISHING && (demand.tasksRunning == 0 || nanos > MAX_NANOS / 4)) {
      stage = Stage.COLLECTING;
      allowance.collect = true;
    }
    if (stage != Stage.OPEN) {
      allowance.startBytes = 0;
    }
  }

  private boolean isJammed(HeapReading heap, Demand demand) {
    return demand.canCollect
        && !demand.collecting
        && (demand.startLacksRoom || (demand.queueing && demand.waiting))
        && heap.oldUsedBytes - sweptOldBytes > POLLUTED * (heap.maxBytes - sweptOldBytes);
  }
}
