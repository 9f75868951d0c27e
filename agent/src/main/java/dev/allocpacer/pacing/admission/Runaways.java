package dev.allocpacer.pacing.admission;

import dev.allocpacer.gc.CollectorRequest;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one task that alone would exhaust the heap. What a task holds is only an estimate, and
 * a leak elsewhere would be put down to it. So before a task is ended it is held for a moment: if
 * the heap goes on growing, the memory is somebody else's.
 */
final class Runaways {
  /** A task is checked when it holds this share of what the rest of the live data leaves. */
  private static final double SUSPECT_SHARE = 1 / 3.0;

  /** It is ended at this share, or at the lower one once the collector has failed twice. */
  private static final double FATAL_SHARE = 0.75;

  private static final double FATAL_SHARE_IN_TROUBLE = 0.65;

  /** A task that holds less of the heap than this is not why the heap is full. */
  private static final double MIN_HEAPS = 1 / 8.0;

  /** It is held for as long as it would take to add this share of the heap, which beats noise. */
  private static final double CHECK_HEAPS = 0.1;

  private final Claims claims;
  private final Peaks peaks;
  private final HeapReading heap = new HeapReading();
  private double freeBytes;
  private double survivorBytes;
  private long survivorsNanos;

  // Of the last check. Growth is counted from the lowest that a collection in it has left.
  private @Nullable Claim suspect;
  private long checkNanos;
  private long watchNanos;
  private double bytesPerNano;
  private long oldCyclesAtCheck;
  private long troublesAtCheck;
  private double baseBytes;
  private long baseNanos;

  Runaways(Claims claims, Peaks peaks) {
    this.claims = claims;
    this.peaks = peaks;
  }

  /** Tells whether a task is worth following, however long it has run. */
  static boolean mayBecomeOne(Claim claim, HeapReading heap) {
    return claim.verdict() != Claim.Verdict.INNOCENT
        && claim.survivedBytes() > MIN_HEAPS * heap.maxBytes;
  }

  /** Takes what is free for tasks, and what survived the last collection. */
  void observe(HeapReading now, double free, double survivors) {
    freeBytes = free;
    if (now.collections() != heap.collections()) {
      survivorBytes = survivors;
      survivorsNanos = now.nowNanos;
      if (survivors < baseBytes - CHECK_HEAPS / 10 * now.maxBytes) {
        baseBytes = survivors;
        baseNanos = now.nowNanos;
      }
    }
    heap.copyFrom(now);
  }

  /** Judges the largest task. */
  void decide(Rules rules, Demand demand) {
    Claim largest = null;
    double allBytes = 0;
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      allBytes += claim.heldBytes();
      largest = largest == null || claim.heldBytes() > largest.heldBytes() ? claim : largest;
    }
    // Growth is shared out among the tasks that ran together, though it may all be this one's.
    double share = largest == null ? 0 : Math.min(allBytes, largest.allocatedBytes()) / freeBytes;
    if (largest == null
        || share < SUSPECT_SHARE
        || !largest.outgrowsKind()
        || !mayBecomeOne(largest, heap)) {
      suspect = null;
    } else if (largest.verdict() == Claim.Verdict.OPEN
        && largest.isAbortable()
        && rules.enforced()) {
      check(largest, share * freeBytes, rules, demand);
    } else {
      suspect = null;
      boolean troubled =
          largest.verdict() == Claim.Verdict.GROWER && demand.troubles > troublesAtCheck + 1;
      if (largest.verdict() != Claim.Verdict.RUNAWAY
          && largest.allocatedInLastTick() > 0
          && share > (troubled ? FATAL_SHARE_IN_TROUBLE : FATAL_SHARE)) {
        largest.judge(Claim.Verdict.RUNAWAY);
        peaks.noteRunaway();
        largest.condemn();
      }
    }
  }

  private void check(Claim claim, double bytes, Rules rules, Demand demand) {
    if (!holds(claim)) {
      bytesPerNano = bytes / (1 + claim.runningNanos());
      suspect = claim;
      checkNanos = heap.nowNanos;
      watchNanos =
          (long) Math.min(CHECK_HEAPS * heap.maxBytes / bytesPerNano, rules.maxQueueNanos() / 4.0);
      oldCyclesAtCheck = heap.oldCycles;
      troublesAtCheck = demand.troubles;
      baseBytes = Double.POSITIVE_INFINITY;
      baseNanos = heap.nowNanos;
    }
    long watchedNanos = Math.max(0, survivorsNanos - baseNanos);
    // Only a collection of the whole heap tells what was promoted from what is alive.
    boolean swept =
        !demand.canCollect || (heap.oldCycles != oldCyclesAtCheck && !heap.mixedPending);
    boolean others = survivorBytes - baseBytes > bytesPerNano * watchedNanos / 2;
    if ((watchedNanos > watchNanos && (swept || others))
        || heap.nowNanos - checkNanos > rules.maxQueueNanos() / 2) {
      claim.judge(others ? Claim.Verdict.INNOCENT : Claim.Verdict.GROWER);
      suspect = null;
    }
  }

  boolean isChecking() {
    return suspect != null;
  }

  @SuppressWarnings("ReferenceEquality") // Claims are told apart by identity.
  boolean holds(Claim claim) {
    return claim == suspect;
  }

  /** Brings about the collections that the check needs, since the task no longer does. */
  void askForCollection(boolean concurrent, Allowance allowance, Demand demand) {
    boolean due = Double.isInfinite(baseBytes) || heap.nowNanos - baseNanos > watchNanos;
    boolean idle = !demand.collecting && !heap.oldCycleRunning && !heap.mixedPending;
    allowance.collect |=
        demand.canCollect && idle && ((concurrent && due) || heap.oldCycles == oldCyclesAtCheck);
    allowance.hurry = demand.maySteer && !concurrent && due && !heap.oldCycleRunning;
    if (heap.mixedPending) {
      allowance.request = CollectorRequest.COLLECT;
    }
  }
}
