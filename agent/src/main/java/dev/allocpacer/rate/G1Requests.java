package dev.allocpacer.rate;

import static dev.allocpacer.rate.OldGenerationRoom.EVACUATION_SHARE;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.steering.CollectorRequest;

/**
 * Decides when G1 is asked for its next collection. A request for a mixed collection makes G1 mark
 * again afterwards, so each request needs fresh allocation behind it, or marking would never end.
 */
final class G1Requests {
  /** A lull is long enough to use if a marking and its mixed collections fit in it. */
  private static final double LULL_CYCLES = 2;

  private long allocatedBytes;
  private boolean marking;

  /** What has reached the old generation since the last marking began, and so is unknown to it. */
  private double unmarkedBytes;

  /** The same figure at that marking's start: the most that it can find newly dead. */
  private double markedBytes;

  private boolean shortSinceCleanup;

  /** Takes the room as just measured, and the share of allocated bytes that survives. */
  CollectorRequest update(
      HeapReading heap, Demand demand, Room room, HeapFlow flow, double survival) {
    unmarkedBytes += survival * (flow.allocatedBytes() - allocatedBytes);
    allocatedBytes = flow.allocatedBytes();
    if (heap.oldCycleRunning && !marking) {
      markedBytes = unmarkedBytes;
      unmarkedBytes = 0;
    }
    marking = heap.oldCycleRunning;
    double wantedRate = Math.max(flow.bytesPerSecond(), demand.heavyBytesPerSecond);
    double runwaySeconds = Room.runway(room.spareBytes(), wantedRate);
    // Whoever waits for room needs the collector to work, whatever it is doing now.
    boolean shortOfRoom =
        runwaySeconds < room.spendSeconds && (demand.waiting || heap.mixedPending);
    shortSinceCleanup = shortOfRoom || (shortSinceCleanup && heap.mixedPending);
    double newBytes = unmarkedBytes + (marking || heap.mixedPending ? markedBytes : 0);
    boolean worthCollecting = newBytes > EVACUATION_SHARE * heap.maxBytes;
    if (shortOfRoom || (worthCollecting && !marking && isLull(room, flow))) {
      return CollectorRequest.COLLECT;
    }
    return shortSinceCleanup || worthCollecting
        ? CollectorRequest.COLLECT_SOON
        : CollectorRequest.STAND_BY;
  }

  /** What is collected between two bursts is room that the next one need not wait for. */
  private static boolean isLull(Room room, HeapFlow flow) {
    return Room.runway(room.freeBytes, flow.bytesPerSecond()) > LULL_CYCLES * room.cycleSeconds;
  }
}
