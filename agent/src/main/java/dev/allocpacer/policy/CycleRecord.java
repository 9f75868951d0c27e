package dev.allocpacer.policy;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;

/** What has happened since the collector last finished looking at the whole heap. */
final class CycleRecord {
  private final HeapFlow flow;
  private long oldCycles;
  private long lastNanos;
  private long reclaimedAtStart;
  private boolean pacedThroughout;
  private boolean troubled;

  private boolean hadSpare = true;
  private double withheldBytes;
  private double minFreeBytes;

  CycleRecord(HeapFlow flow) {
    this.flow = flow;
  }

  /** Takes a tick, and returns whether a cycle has ended. If so, read the record and restart it. */
  boolean update(HeapReading heap, Demand demand, Room room, boolean paced, boolean trouble) {
    pacedThroughout &= paced;
    troubled |= trouble;
    hadSpare |= room.hasSpare();
    if (demand.waiting) {
      withheldBytes += demand.heavyBytesPerSecond * (heap.nowNanos - lastNanos) / 1e9;
    }
    lastNanos = heap.nowNanos;
    boolean needed = trouble || room.forecast != Reason.NONE || demand.queueing;
    minFreeBytes = needed ? 0 : Math.min(minFreeBytes, room.surelyFreeBytes);
    boolean ended = heap.oldCycles != oldCycles;
    oldCycles = heap.oldCycles;
    return ended;
  }

  void restart() {
    reclaimedAtStart = flow.reclaimedBytes();
    pacedThroughout = true;
    troubled = false;

    hadSpare = false;
    withheldBytes = 0;
    minFreeBytes = Double.POSITIVE_INFINITY;
  }

  boolean troubledDespitePacing() {
    return troubled && pacedThroughout;
  }

  boolean freedTooLittle(Room room) {
    return !hadSpare
        && (room.cramped || flow.reclaimedBytes() - reclaimedAtStart < room.barrenBytes);
  }

  /** Unpaced threads take freed memory at once, so free memory alone may never show a recovery. */
  boolean freedPlenty(Room room) {
    return !room.cramped && flow.reclaimedBytes() - reclaimedAtStart > 2 * room.barrenBytes;
  }

  /** On a nearly full heap the headroom alone can keep a modest allocator waiting. */
  boolean hadRoomForWhatWasWithheld() {
    return withheldBytes > 0 && withheldBytes < minFreeBytes;
  }
}
