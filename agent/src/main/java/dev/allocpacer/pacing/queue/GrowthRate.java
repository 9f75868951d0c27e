package dev.allocpacer.pacing.queue;

/**
 * How fast one task has added to what it holds of late. A worker that has loaded its state and runs
 * on for good adds next to nothing, however much garbage it makes.
 */
final class GrowthRate {
  private static final long WINDOW_NANOS = 500_000_000;

  private long windowNanos;
  private double windowStartBytes;
  private double allocatedPerSecond = Double.POSITIVE_INFINITY;
  private double keptShare = 1;
  private long unjudgedNanos;

  /**
   * Takes a stretch of time in which the task was free to run.
   *
   * @param longestPauseNanos the longest pause that it has made and then gone on from
   */
  void ran(long nanos, double allocatedBytes, long longestPauseNanos) {
    windowNanos += nanos;
    unjudgedNanos += nanos;
    long fullNanos = Math.max(WINDOW_NANOS, 2 * longestPauseNanos);
    double perSecond = 1e9 * (allocatedBytes - windowStartBytes) / Math.max(windowNanos, fullNanos);
    allocatedPerSecond = Math.max(allocatedPerSecond, perSecond);
    if (windowNanos >= fullNanos) {
      allocatedPerSecond = perSecond;
      windowStartBytes = allocatedBytes;
      windowNanos = 0;
    }
  }

  /** Takes the share of its new bytes that a collection has found alive. */
  void judged(double share) {
    keptShare = Math.max(0, Math.min(1, share));
    unjudgedNanos = 0;
  }

  /** Tells whether a collection should look at it, which is due ever more seldom. */
  boolean needsLook(long runningNanos) {
    return unjudgedNanos > Math.max(WINDOW_NANOS, runningNanos / 4);
  }

  /** Returns infinity until it has run for long enough to tell. */
  double bytesPerSecond() {
    return Double.isInfinite(allocatedPerSecond)
        ? allocatedPerSecond
        : keptShare * allocatedPerSecond;
  }
}
