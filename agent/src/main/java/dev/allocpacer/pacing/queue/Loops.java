package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.queue.Claim.Stage;
import org.jspecify.annotations.Nullable;

/** Tells loops from tasks. A loop has run for so long that no end is expected. */
final class Loops {
  /**
   * A task is a loop once it has allocated this many heaps, and twice as much as any of its kind.
   */
  private static final int LOOP_HEAPS = 2;

  /**
   * Or once it has run for this long, for {@code max-queue-time}, and twice as long as is usual.
   */
  private static final long LOOP_NANOS = 30_000_000_000L;

  private Loops() {}

  /** Finds the tasks that have become loops. */
  static void find(@Nullable Claim first, double heapBytes, long maxQueueNanos) {
    for (Claim claim = first; claim != null; claim = claim.next()) {
      double maxBytes = Math.max(LOOP_HEAPS * heapBytes, 2 * claim.kind().largestAllocatedBytes());
      if (claim.stage() == Stage.INSIDE
          && (claim.allocatedInLap() > maxBytes || nanosLeft(claim, maxQueueNanos) < 0)) {
        claim.beginLap(Stage.LOOP);
      }
    }
  }

  /** After an old collection, finds the loops that are building something after all. */
  static void reconsider(@Nullable Claim first, double roomBytes) {
    for (Claim claim = first; claim != null; claim = claim.next()) {
      if (claim.stage() == Stage.LOOP
          && claim.survivedInLap() > Queue.CROWDED * (roomBytes + claim.heldBytes())) {
        claim.beginLap(Stage.INSIDE);
      }
    }
  }

  /** Returns for how much longer a task may run before it is taken for a loop. */
  static long nanosLeft(Claim claim, long maxQueueNanos) {
    long maxNanos = Math.max(Math.max(LOOP_NANOS, maxQueueNanos), 2 * claim.kind().runningNanos());
    return maxNanos - claim.ranInLapNanos();
  }
}
