package dev.allocpacer.forecast;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.DecayingRate;

/** Bytes into and out of the heap, from the rises and falls of its use between readings. */
public final class HeapFlow {
  /** Long enough to span several pages or regions, short enough to catch a burst. */
  private static final double WINDOW_SECONDS = 0.05;

  private final DecayingRate rate = new DecayingRate(WINDOW_SECONDS);
  private boolean started;
  private long lastNanos;
  private long lastUsedBytes;
  private long lastEdenBytes;
  private long lastYoungCollections;
  private long allocatedBytes;
  private long reclaimedBytes;

  /** Takes what refills have counted since the last reading, which a fall in use would hide. */
  void update(HeapReading heap, long countedBytes) {
    if (started) {
      long rise = heap.usedBytes - lastUsedBytes;
      // Refills count only while armed, and in larger steps than the heap's use when it rises.
      long allocated = countedBytes != 0 ? countedBytes : Math.max(rise, aroundCollections(heap));
      allocatedBytes += allocated;
      reclaimedBytes += allocated - rise;
      rate.add(allocated, (heap.nowNanos - lastNanos) / 1e9);
    }
    started = true;
    lastNanos = heap.nowNanos;
    lastUsedBytes = heap.usedBytes;
    lastEdenBytes = heap.edenBytes();
    lastYoungCollections = heap.youngCollections;
  }

  /** Returns what was allocated before and after the young collections since the last reading. */
  private long aroundCollections(HeapReading heap) {
    long collectedBytes = (heap.youngCollections - lastYoungCollections) * heap.collectedEdenBytes;
    return collectedBytes == 0 ? 0 : Math.max(0, collectedBytes - lastEdenBytes) + heap.edenBytes();
  }

  public double bytesPerSecond() {
    return rate.perSecond();
  }

  /** Returns the running total. */
  public long allocatedBytes() {
    return allocatedBytes;
  }

  /** Returns the running total: what was allocated, less the growth of the heap's use. */
  public long reclaimedBytes() {
    return reclaimedBytes;
  }
}
