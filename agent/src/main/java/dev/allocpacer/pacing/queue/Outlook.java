package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.account.Identity;

/** Tells when a task may soon have to wait. The sites must count by then, or it could not. */
final class Outlook {

  /**
   * Tasks of this share of the room leave no margin. A burst of them can fill the heap while the
   * controller waits for a processor, so the sites must count before it begins.
   */
  private static final double LARGE = 0.25;

  private static final long LARGE_MEMORY_NANOS = 600_000_000_000L;

  private final Queue queue;
  private long largeNanos;

  Outlook(Queue queue, long nowNanos) {
    this.queue = queue;
    largeNanos = nowNanos - LARGE_MEMORY_NANOS;
  }

  /**
   * Takes a heavy task that has ended. It matters if its pool could fill the room with its like.
   */
  void ended(Claim claim, double peakBytes, long nowNanos) {
    Identity identity = claim.runner().identity();
    int threads = identity == null ? 0 : identity.pool().tasks().threads();
    if (claim.isMeasured()
        && peakBytes > LARGE * queue.roomBytes()
        && threads * peakBytes > queue.roomBytes()) {
      largeNanos = nowNanos;
    }
  }

  boolean isNearlyCrowded(long nowNanos) {
    Totals totals = queue.totals();
    return nowNanos - largeNanos < LARGE_MEMORY_NANOS
        || (totals.tasks() > 1
            && totals.wantedBytes() > Queue.CROWDED / 2 * queue.roomBytes()
            && totals.neededBytes() > queue.roomBytes() / 2);
  }
}
