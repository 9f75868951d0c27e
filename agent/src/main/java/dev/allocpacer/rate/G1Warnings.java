package dev.allocpacer.rate;

import static dev.allocpacer.rate.OldGenerationRoom.EVACUATION_SHARE;

import dev.allocpacer.forecast.CycleForecast;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.HeapReading;

/**
 * Tells when G1 is about to fail. A healthy G1 too runs its heap nearly full, so being short of
 * room is never enough by itself.
 */
final class G1Warnings {
  /** G1 times its markings to end before the old generation has taken this much of the heap. */
  private static final double MAX_HEALTHY_OLD_SHARE = 1 - 2 * EVACUATION_SHARE;

  /**
   * G1 plans to leave twice this much of the heap free for a mixed collection. Young survivors and
   * humongous arrays, which it does not plan for, must leave this much to the old regions.
   */
  private static final double MIN_OLD_COPY_SHARE = EVACUATION_SHARE / 4;

  /** A marking that is overdue is taken to need this much of its time so far again. */
  private static final double OVERDUE_SHARE = 0.25;

  /** After a full collection, mixed collections are looked after for this long. */
  private static final long TROUBLE_NANOS = 600_000_000_000L;

  /** G1 takes up to a second to notice the first request. */
  private static final double NOTICE_SECONDS = 1.5;

  private final Forecasts forecasts;
  private long collections;
  private long oldBytes;

  /** A collection earlier. One high reading may only be large arrays that the next one frees. */
  private long oldBytesBefore;

  private long troubles;
  private long troubleNanos;

  G1Warnings(Forecasts forecasts) {
    this.forecasts = forecasts;
  }

  /** Takes the room as just measured, and returns why to expect trouble, if at all. */
  Reason update(HeapReading heap, Demand demand, Room room, double survival) {
    if (heap.youngCollections != collections) {
      collections = heap.youngCollections;
      oldBytesBefore = oldBytes;
    }
    oldBytes = heap.oldUsedBytes + heap.survivorBytes;
    if (demand.troubles != troubles) {
      troubles = demand.troubles;
      troubleNanos = heap.nowNanos;
    }
    // Data that was loaded once is long remembered as surviving.
    double lastSurvival = forecasts.promotion().survivalSamples().maxOfLast(1);
    if (heap.oldCycleRunning && oldFills(heap, Math.min(survival, lastSurvival))) {
      return Reason.OLD_FILLING;
    }
    return demand.canCollect && heap.mixedPending && mixedCollectionMayFail(heap, demand, room)
        ? Reason.RUNWAY
        : Reason.NONE;
  }

  private boolean oldFills(HeapReading heap, double survival) {
    CycleForecast cycles = forecasts.cycles();
    double remainingSeconds =
        Math.max(
            cycles.remainingSeconds(heap.nowNanos),
            OVERDUE_SHARE * cycles.elapsedSeconds(heap.nowNanos));
    double nextOldBytes = oldBytes + survival * forecasts.promotion().pendingBytes();
    double leftBytes = (1 - EVACUATION_SHARE) * heap.maxBytes - nextOldBytes;
    double promotedBytes = survival * forecasts.flow().bytesPerSecond() * remainingSeconds;
    return nextOldBytes > MAX_HEALTHY_OLD_SHARE * heap.maxBytes
        && wasFilling(heap)
        && promotedBytes > Math.max(leftBytes, EVACUATION_SHARE / 2 * heap.maxBytes)
        && forecasts.promotion().bytesPerSecond() * remainingSeconds > leftBytes;
  }

  private boolean wasFilling(HeapReading heap) {
    return oldBytesBefore > (MAX_HEALTHY_OLD_SHARE - 2 * EVACUATION_SHARE) * heap.maxBytes;
  }

  private boolean mixedCollectionMayFail(HeapReading heap, Demand demand, Room room) {
    // Tasks that queue for room are as good a warning as a full collection.
    if (demand.taskLacksRoom || (troubles > 0 && heap.nowNanos - troubleNanos < TROUBLE_NANOS)) {
      return Room.runway(room.spareBytes(), forecasts.flow().bytesPerSecond()) < NOTICE_SECONDS;
    }
    double minBytes = MIN_OLD_COPY_SHARE * heap.maxBytes;
    boolean muchSurvives = Math.max(0, oldBytes - oldBytesBefore) + heap.survivorBytes > minBytes;
    // A failure turns all of eden old, which a nearly empty one can afford.
    boolean arraysCrowdEden = heap.largeArrayBytes > minBytes && heap.edenBytes() > minBytes;
    return room.freeBytes < minBytes && (muchSurvives || arraysCrowdEden) && wasFilling(heap);
  }
}
