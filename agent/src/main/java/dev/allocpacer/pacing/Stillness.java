package dev.allocpacer.pacing;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import org.jspecify.annotations.Nullable;

/**
 * Tells the ticks at which nothing has changed, so that the last decision stands. In an idle JVM
 * the policy runs interpreted and on cold caches, and would be most of what the agent costs.
 */
final class Stillness {
  /** The gauges and the timeline are kept this fresh. */
  private static final long LONGEST_NANOS = 500_000_000;

  private long sinceNanos;
  private long usedBytes;
  private long collections;
  private long troubles;
  private @Nullable Rules rules;

  @SuppressWarnings("ReferenceEquality") // A change replaces the rules.
  boolean lasts(HeapReading heap, long troublesNow, Rules rulesNow) {
    if (heap.usedBytes == usedBytes
        && heap.collections() == collections
        && heap.phase == GcPhase.IDLE
        && troublesNow == troubles
        && rulesNow == rules
        && heap.nowNanos - sinceNanos < LONGEST_NANOS) {
      return true;
    }
    sinceNanos = heap.nowNanos;
    usedBytes = heap.usedBytes;
    collections = heap.collections();
    troubles = troublesNow;
    rules = rulesNow;
    return false;
  }
}
