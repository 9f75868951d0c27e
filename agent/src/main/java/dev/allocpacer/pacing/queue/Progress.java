package dev.allocpacer.pacing.queue;

/** How long one task has run, and whether it is still allocating. */
final class Progress {
  /** A task is blocked after twice its longest pause so far, within these bounds. */
  private static final long MIN_PATIENCE_NANOS = 100_000_000;

  private static final long MAX_PATIENCE_NANOS = 1_000_000_000;

  private long runningNanos;
  private long idleNanos;
  private long longestPauseNanos;
  private double markBytes;

  /**
   * Takes a stretch of time in which the task was free to run.
   *
   * @param stepBytes what it must have allocated to count as active, since polling allocates too
   */
  void ran(long nanos, double allocatedBytes, double stepBytes) {
    runningNanos += nanos;
    idleNanos += nanos;
    if (allocatedBytes - markBytes >= stepBytes) {
      longestPauseNanos = Math.max(longestPauseNanos, idleNanos);
      markBytes = allocatedBytes;
      idleNanos = 0;
    }
  }

  /** Notes that the agent makes it wait, which is no pause of its own. */
  void waited() {
    idleNanos = 0;
  }

  long runningNanos() {
    return runningNanos;
  }

  long idleNanos() {
    return idleNanos;
  }

  /** Tells whether it has paused for much longer than it ever has, however long that was. */
  boolean isStuck() {
    return idleNanos > Math.max(MIN_PATIENCE_NANOS, 2 * longestPauseNanos);
  }

  boolean isBlocked() {
    return idleNanos
        > Math.max(MIN_PATIENCE_NANOS, Math.min(MAX_PATIENCE_NANOS, 2 * longestPauseNanos));
  }
}
