package dev.allocpacer.pacing;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import org.jspecify.annotations.Nullable;

/**
 * Tells the ticks at which nothing has changed, so that the last decision stands. In an idle JVM
 * the policy runs interpreted and on cold caches, and would be most of what the agent costs.
 */
final class Stillness {
  /** The gauges and the timeline are kept this fresh until they have settled. */
  private static final long FRESH_NANOS = 500_000_000;

  /** ZGC's use moves in pages of 2 MB, so this long without a change is under 1 MB/s. */
  private static final long DORMANT_NANOS = 2_000_000_000;

  private long changedNanos;
  private long decidedNanos;
  private long usedBytes;
  private long collections;
  private long troubles;
  private @Nullable Rules rules;

  @SuppressWarnings("ReferenceEquality") // A change replaces the rules.
  boolean lasts(HeapReading heap, long troublesNow, Rules rulesNow) {
    if (heap.usedBytes != usedBytes
        || heap.collections() != collections
        || heap.phase != GcPhase.IDLE
        || troublesNow != troubles
        || rulesNow != rules) {
      changedNanos = heap.nowNanos;
      usedBytes = heap.usedBytes;
      collections = heap.collections();
      troubles = troublesNow;
      rules = rulesNow;
    } else if (heap.nowNanos - decidedNanos
        < (isDormant(heap.nowNanos) ? DORMANT_NANOS : FRESH_NANOS)) {
      return true;
    }
    decidedNanos = heap.nowNanos;
    return false;
  }

  /** Tells whether so little runs that a burst seen a tick later would hold nobody else up. */
  boolean isDormant(long nowNanos) {
    return nowNanos - changedNanos >= DORMANT_NANOS;
  }
}
