package dev.allocpacer.rate;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.DecayingRate;

/** How much data the collections leave, and what share of the new bytes adds to it. */
final class Growth {
  /** A change of less than this share of the heap may be pages that are partly filled. */
  static final double NOTABLE_HEAPS = 0.005;

  /** A share is measured over at least this share of the heap. */
  private static final double MIN_SAMPLE_HEAPS = 0.02;

  /** A smaller sample counts only in part, since one array that is in use can be most of it. */
  private static final double FULL_SAMPLE_HEAPS = 0.1;

  /** One collection that frees this share of the heap in older data shows that such data dies. */
  private static final double FALL_HEAPS = 0.15;

  private static final double FALL_MEMORY_SECONDS = 60;

  private static final double MIN_GROWING_SHARE = 0.5;

  /** If allocation falls below this share of the rate that filled the heap, a loader has ended. */
  private static final double MIN_PACE = 0.25;

  private final Timer sinceFall = new Timer();
  private final HeapFlow flow;
  private final boolean concurrent;
  private final HeapReading last = new HeapReading();
  private final DecayingRate rate = new DecayingRate(0.5);
  private long flowBytes;

  // Running totals of allocation: now, and at the moments that the names give.
  private double allocated;
  private double allocatedAtCycleStart;
  private double allocatedAtOldCycleStart;
  private double allocatedAtKept;
  private double allocatedAtSample;

  private double keptBytes;
  private double leastKeptBytes;
  private double keptAtSample;
  private double provenBytes;
  private double share;
  private double earlierShare;

  /** The rate at which about the last half of a heap was allocated. */
  private double fillingBytesPerSecond;

  private boolean unswept;
  private boolean blind;
  private boolean measured;

  /** Takes whether the application allocates while the young generation is collected. */
  Growth(HeapFlow flow, boolean concurrent) {
    this.flow = flow;
    this.concurrent = concurrent;
  }

  /**
   * Returns whether a collection of the whole heap has just ended.
   *
   * @param counted whether refills have counted the bytes since the last reading
   */
  boolean update(HeapReading heap, boolean counted) {
    if (last.maxBytes == 0) {
      last.copyFrom(heap);
      flowBytes = flow.allocatedBytes();
      keptBytes = concurrent ? heap.usedBytes : heap.oldUsedBytes;
      keptAtSample = keptBytes;
      leastKeptBytes = heap.usedBytes;
    }
    boolean collected = heap.collections() != last.collections();
    // Refills miss the sites that have no hooks yet, so they count only where use does not tell.
    long rise = heap.usedBytes - last.usedBytes;
    boolean freeing = collected || rise < 0 || heap.phase == GcPhase.EVACUATION;
    long bytes = Math.max(rise, freeing ? Math.max(0, flow.allocatedBytes() - flowBytes) : 0);
    flowBytes = flow.allocatedBytes();
    allocated += bytes;
    fillingBytesPerSecond +=
        Math.min(1, 2.0 * bytes / heap.maxBytes) * (flow.bytesPerSecond() - fillingBytesPerSecond);
    rate.add((double) bytes, (heap.nowNanos - last.nowNanos) / 1e9);
    // Stalled threads take memory as fast as it is freed, which only refills can see.
    blind |= concurrent && !counted && heap.freeBytes() < NOTABLE_HEAPS * heap.maxBytes;
    if (collected && !blind) {
      measure(heap);
    }
    boolean ended = heap.oldCycles != last.oldCycles;
    if (heap.fullCollections != last.fullCollections) {
      provenBytes = keptBytes;
    } else if (ended && concurrent) {
      provenBytes = blind ? 0 : heap.usedBytes - (allocated - allocatedAtOldCycleStart);
    } else if (ended) {
      provenBytes = Math.min(provenBytes, keptBytes);
    }
    blind &= !ended;
    if (collected || heap.phase == GcPhase.IDLE) {
      allocatedAtCycleStart = allocated;
    }
    if (ended || !heap.oldCycleRunning) {
      allocatedAtOldCycleStart = allocated;
    }
    last.copyFrom(heap);
    // G1 has freed what a marking found only when the mixed collections after it are over.
    boolean swept = heap.mixedPending ? ended && unswept : ended || unswept;
    unswept = heap.mixedPending && (ended || unswept);
    return swept;
  }

  private void measure(HeapReading heap) {
    double unseenBytes =
        concurrent ? allocated - allocatedAtCycleStart : heap.edenBytes() + heap.largeArrayBytes;
    double leftBytes = Math.max(0, heap.usedBytes - unseenBytes);
    sinceFall.restartIf(
        measured && leftBytes < keptBytes - FALL_HEAPS * heap.maxBytes, heap.nowNanos);
    measured = true;
    keptBytes = leftBytes;
    leastKeptBytes = Math.min(leastKeptBytes, leftBytes);
    allocatedAtKept = allocated - unseenBytes;
    double sampleBytes = allocatedAtKept - allocatedAtSample;
    if (sampleBytes > MIN_SAMPLE_HEAPS * heap.maxBytes) {
      earlierShare = share;
      double sampled = Math.max(0, Math.min(1, (keptBytes - keptAtSample) / sampleBytes));
      share += Math.min(1, sampleBytes / (FULL_SAMPLE_HEAPS * heap.maxBytes)) * (sampled - share);
      keptAtSample = keptBytes;
      allocatedAtSample = allocatedAtKept;
    }
  }

  /** Sets the share until collections have measured it again. */
  void assume(double assumedShare) {
    share = assumedShare;
    keptAtSample = keptBytes;
    allocatedAtSample = allocatedAtKept;
  }

  /** Returns the share of the allocated bytes by which the data has grown of late. */
  double share() {
    return share;
  }

  /** Tells whether so much stays that those who allocate most are those who add to the data. */
  boolean mostlyStays() {
    return share >= MIN_GROWING_SHARE;
  }

  /** Tells whether two measurements in a row have shown that. */
  boolean mostlyStaysTwice() {
    return mostlyStays() && earlierShare >= MIN_GROWING_SHARE;
  }

  /** Tells whether those who allocate now can be those who have filled the heap. */
  boolean keepsItsPace() {
    // The agent may have seen only the end of a load, which tells nothing of its rate.
    boolean seen = expectedBytes() - leastKeptBytes > FALL_HEAPS * last.maxBytes;
    return seen && flow.bytesPerSecond() > MIN_PACE * fillingBytesPerSecond;
  }

  /** Tells whether data has died in bulk of late, as a table does that is built anew. */
  boolean hasFallen() {
    return sinceFall.seconds(last.nowNanos) < FALL_MEMORY_SECONDS;
  }

  /** Returns what the last collection left. After a young one, that includes old garbage. */
  double keptBytes() {
    return keptBytes;
  }

  /** Returns what a collection would leave now. */
  double expectedBytes() {
    return Math.min((double) last.usedBytes, keptBytes + share * (allocated - allocatedAtKept));
  }

  /** Returns the least that was alive when the whole heap was last collected. */
  double provenBytes() {
    return provenBytes;
  }

  /** Returns the time until the data is this large. */
  double secondsUntil(double bytes) {
    return Room.runway(bytes - expectedBytes(), share * rate.perSecond());
  }
}
