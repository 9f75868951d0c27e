package dev.allocpacer.policy;

import dev.allocpacer.gc.HeapReading;

/**
 * Notices G1 failing where waiting has no say. Pacing sees to it that marking ends in time. The
 * mixed collections that follow start when eden is full, however slowly it filled, and if they find
 * no room to copy into they will not find it next time either.
 */
final class MixedCollections {
  /** A failed mixed collection ends in a full one within this many young ones. */
  private static final int AFTERMATH = 4;

  private long mixedCollections;
  private long fullCollections;
  private long aftermathEnd = -1;

  /** Takes each tick, and returns true on the one that shows such a full collection. */
  boolean failedDespitePacing(HeapReading heap, Demand demand, boolean paced) {
    if (heap.mixedCollections != mixedCollections) {
      mixedCollections = heap.mixedCollections;
      aftermathEnd = heap.youngCollections + AFTERMATH;
    }
    boolean full = heap.fullCollections != fullCollections;
    fullCollections = heap.fullCollections;
    // Tasks that take turns change what survives, so they get a second chance.
    return full && paced && !demand.queueing && heap.youngCollections <= aftermathEnd;
  }
}
