package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.account.Identity;
import org.jspecify.annotations.Nullable;

/**
 * Finds the task that alone exhausts the heap, in two checks for which it is held. Once its own
 * data could be half of the heap, the heap must stop growing while it waits, or the memory is a
 * leak elsewhere. Once the usable heap seems full, an old collection must confirm that, and half of
 * the heap must be the task's own.
 */
final class Runaways {
  /** Beside a smaller task, the heap may be full of a soft cache that the JVM would yet clear. */
  private static final double MIN_OWN_HEAPS = 0.5;

  /** The first check lasts as long as the task took to add this share of the heap. */
  private static final double WATCHED_HEAPS = 0.1;

  /** A change of less than this share of the heap may be floating garbage. */
  private static final double NOISE_HEAPS = 0.02;

  private enum Check {
    NONE,
    GROWTH,
    FULL_HEAP
  }

  private final Ledger ledger;
  private final Peaks peaks;
  private final double heapBytes;

  // The task that holds most, and a mark: how things stood when its data could first be half of
  // the heap, or later when the other tasks last grew.
  private @Nullable Claim largest;
  private double othersBytes;
  private double markAllocatedBytes;
  private double markKeptBytes;
  private double markOthersBytes;
  private boolean provedToGrow;
  private boolean grewWithoutIt;

  // Of the check that is under way. Growth counts from the least that a collection in it has left.
  private Check check = Check.NONE;
  private long startNanos;
  private long watchNanos;
  private long oldCollectionsAtStart;
  private double lowestBytes;
  private long lowestNanos;
  private boolean sawCycle;

  /** A check that timed out is not repeated before an old collection has come. */
  private long timedOutAt = -1;

  Runaways(Ledger ledger, Peaks peaks, double heapBytes) {
    this.ledger = ledger;
    this.peaks = peaks;
    this.heapBytes = heapBytes;
  }

  /** Returns the task that must wait for a check. */
  @Nullable Claim suspect() {
    return check == Check.NONE ? null : largest;
  }

  boolean needsOldCollection() {
    return check == Check.FULL_HEAP;
  }

  boolean needsCollection(long nowNanos) {
    return check == Check.FULL_HEAP
        || (check == Check.GROWTH
            && (Double.isInfinite(lowestBytes) || nowNanos - lowestNanos > watchNanos));
  }

  /**
   * Takes one tick.
   *
   * @param collected the collection that has ended since the last, if any
   * @param mayHold whether tasks really wait, and the agent may bring collections about
   */
  void judge(
      @Nullable Claim first,
      @Nullable Collected collected,
      boolean mayHold,
      long maxQueueNanos,
      long nowNanos) {
    Claim claim = followLargest(first);
    if (claim == null || claim.isCondemned()) {
      return;
    }
    Identity identity = claim.runner().identity();
    boolean confirmed = collected != null && collected.freesOldGarbage();
    if (!mayHold || identity == null || !identity.isAbortable()) {
      check = Check.NONE;
      condemnIfFull(claim, confirmed);
    } else if (check == Check.NONE) {
      beginCheck(claim, maxQueueNanos, nowNanos);
    } else if (nowNanos - startNanos > maxQueueNanos / 2) {
      timedOutAt = ledger.oldCollections();
      check = Check.NONE;
    } else if (check == Check.GROWTH && collected != null) {
      // Beside a whole cycle's result, the garbage that a partial one leaves would pass for growth.
      sawCycle |= collected == Collected.CYCLE;
      if (collected == Collected.CYCLE || !sawCycle) {
        watchGrowth(claim, nowNanos);
      }
    } else if (check == Check.FULL_HEAP && ledger.oldCollections() != oldCollectionsAtStart) {
      condemnIfFull(claim, true);
      check = Check.NONE;
    }
  }

  private @Nullable Claim followLargest(@Nullable Claim first) {
    Claim found = null;
    double allBytes = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      allBytes += claim.heldBytes();
      found = found == null || claim.heldBytes() > found.heldBytes() ? claim : found;
    }
    if (found == null || !found.equals(largest)) {
      largest = found;
      markAllocatedBytes = 0;
      provedToGrow = false;
      grewWithoutIt = false;
      check = Check.NONE;
    }
    if (found != null) {
      othersBytes = allBytes - found.heldBytes();
      if (markAllocatedBytes == 0
          ? maxOwnBytes(found) > MIN_OWN_HEAPS * heapBytes
          : othersBytes > markOthersBytes + NOISE_HEAPS * heapBytes) {
        markOthersBytes = othersBytes;
        markAllocatedBytes = found.holding().allocatedBytes();
        markKeptBytes = keptBytes(found) - ledger.deadBytes();
      }
    }
    return found;
  }

  private void beginCheck(Claim claim, long maxQueueNanos, long nowNanos) {
    if (maxOwnBytes(claim) <= MIN_OWN_HEAPS * heapBytes || ledger.oldCollections() == timedOutAt) {
      return;
    }
    boolean full = keptBytes(claim) + othersBytes > ledger.usableBytes();
    check = !provedToGrow ? Check.GROWTH : full ? Check.FULL_HEAP : Check.NONE;
    startNanos = nowNanos;
    long addingNanos = (long) (claim.progress().runningNanos() * WATCHED_HEAPS / MIN_OWN_HEAPS);
    watchNanos = Math.min(addingNanos, maxQueueNanos / 4);
    oldCollectionsAtStart = ledger.oldCollections();
    lowestBytes = Double.POSITIVE_INFINITY;
    sawCycle = false;
  }

  private void watchGrowth(Claim claim, long nowNanos) {
    double grownHeaps = (ledger.survivorBytes() - lowestBytes) / heapBytes;
    if (grownHeaps < -WATCHED_HEAPS / 10) {
      lowestBytes = ledger.survivorBytes();
      lowestNanos = nowNanos;
    } else if (grownHeaps > WATCHED_HEAPS / 2) {
      // Light work that piles up in a stall is one step, and a leak shows in the next check too.
      if (grewWithoutIt) {
        claim.setRestAtStartBytes(keptBytes(claim) + othersBytes);
      }
      grewWithoutIt = !grewWithoutIt;
      check = Check.NONE;
    } else if (nowNanos - lowestNanos > watchNanos) {
      provedToGrow = true;
      check = Check.NONE;
    }
  }

  private void condemnIfFull(Claim claim, boolean confirmed) {
    double liveBytes = keptBytes(claim) + othersBytes - ledger.deadBytes();
    double ownBytes = ownBytes(claim);
    if (confirmed && liveBytes > ledger.usableBytes() && ownBytes > MIN_OWN_HEAPS * heapBytes) {
      claim.notePeak(ownBytes);
      claim.condemn();
      peaks.noteRunaway();
    }
  }

  /** Returns all in the heap that the ledger does not put down to another task in flight. */
  private double keptBytes(Claim claim) {
    return ledger.restBytes() + ledger.deadBytes() + claim.heldBytes();
  }

  /** Returns what it holds if all growth since it began is its own. */
  private double maxOwnBytes(Claim claim) {
    double grownBytes = keptBytes(claim) + othersBytes - claim.restAtStartBytes();
    return Math.min(claim.holding().allocatedBytes(), grownBytes);
  }

  /**
   * The ledger shares growth evenly among the tasks of a kind, which underrates a runaway among
   * streaming tasks. Near the end it runs alone, and that shows what share of its bytes it keeps.
   */
  private double ownBytes(Claim claim) {
    double allocated = claim.holding().allocatedBytes();
    double keptBytes = keptBytes(claim) - ledger.deadBytes();
    double lateBytes = Math.max(allocated - markAllocatedBytes, NOISE_HEAPS * heapBytes);
    double lateShare = (keptBytes - markKeptBytes) / lateBytes;
    return Math.min(
        maxOwnBytes(claim), Math.max(keptBytes - claim.restAtStartBytes(), lateShare * allocated));
  }
}
