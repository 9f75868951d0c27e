package dev.allocpacer.rate;

import dev.allocpacer.gc.HeapReading;

/**
 * The part of Shenandoah's heap that its beans call free but no object fits into: the ends of
 * regions, which are a quarter of them with arrays of 64 KB. It shows when an allocation fails.
 */
final class RegionWaste {
  /** Word of a failure comes late, so the highest use of one or two such spells is kept. */
  private static final long PEAK_NANOS = 500_000_000;

  /** Less than this share of the heap is left to the margin. */
  private static final double MIN_HEAPS = 0.05;

  /** An object wastes less than its own size. */
  private static final double MAX_HEAPS = 0.5;

  /** It is forgotten after this long, since only another failure can confirm it. */
  private static final long MEMORY_NANOS = 60_000_000_000L;

  private long troubles = -1;
  private long learntNanos;
  private long spellNanos;
  private long peakBytes;
  private long earlierPeakBytes;
  private double bytes;

  /** Returns the wasted bytes. */
  double update(HeapReading heap, Demand demand) {
    if (heap.nowNanos - spellNanos > PEAK_NANOS) {
      spellNanos = heap.nowNanos;
      earlierPeakBytes = peakBytes;
      peakBytes = 0;
    }
    peakBytes = Math.max(peakBytes, heap.usedBytes);
    double unused = heap.maxBytes - heap.reserveBytes - Math.max(peakBytes, earlierPeakBytes);
    boolean plausible = unused > MIN_HEAPS * heap.maxBytes && unused < MAX_HEAPS * heap.maxBytes;
    if (troubles >= 0 && demand.troubles != troubles && plausible) {
      bytes = unused;
      learntNanos = heap.nowNanos;
    } else if (heap.nowNanos - learntNanos > MEMORY_NANOS) {
      bytes = 0;
    }
    bytes = Math.max(0, Math.min(bytes, unused));
    troubles = demand.troubles;
    return bytes;
  }
}
