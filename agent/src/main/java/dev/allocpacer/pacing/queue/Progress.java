package dev.allocpacer.pacing.queue;

/** How long one task has run, and whether it is still getting on. */
final class Progress {
  /** A task is blocked after twice its longest pause so far, within these bounds. */
  private static final long MIN_PATIENCE_NANOS = 100_000_000;

  private static final long MAX_PATIENCE_NANOS = 1_000_000_000;

  /** This much processor time shows that a task computes. Polling takes less. */
  private static final long STEP_CPU_NANOS = 5_000_000;

  private final GrowthRate growth = new GrowthRate();
  private long runningNanos;

  /** The time since it last allocated, and since it last allocated or computed. */
  private long idleNanos;

  private long quietNanos;
  private long longestPauseNanos;
  private double markBytes;
  private long markCpuNanos;

  /**
   * Takes a stretch of time in which the task was free to run.
   *
   * @param stepBytes what it must have allocated to count as active, since polling allocates too
   * @param cpuNanos all the processor time that it has had, or 0 if that was not read
   */
  void ran(long nanos, double allocatedBytes, double stepBytes, long cpuNanos) {
    runningNanos += nanos;
    idleNanos += nanos;
    quietNanos += nanos;
    boolean allocated = allocatedBytes - markBytes >= stepBytes;
    if (allocated || cpuNanos - markCpuNanos >= STEP_CPU_NANOS) {
      longestPauseNanos = Math.max(longestPauseNanos, quietNanos);
      markCpuNanos = Math.max(markCpuNanos, cpuNanos);
      quietNanos = 0;
    }
    if (allocated) {
      markBytes = allocatedBytes;
      idleNanos = 0;
    }
    growth.ran(nanos, allocatedBytes, longestPauseNanos);
  }

  /** Notes that the agent makes it wait, which is no pause of its own. */
  void waited() {
    idleNanos = 0;
    quietNanos = 0;
  }

  GrowthRate growth() {
    return growth;
  }

  long runningNanos() {
    return runningNanos;
  }

  long idleNanos() {
    return idleNanos;
  }

  /** Tells whether it has paused for much longer than it ever has, however long that was. */
  boolean isStuck() {
    return isBlocked() && idleNanos > 2 * longestPauseNanos;
  }

  /** A task that computes and allocates nothing may be spinning, so it has the longest patience. */
  boolean isBlocked() {
    return idleNanos > MAX_PATIENCE_NANOS
        || quietNanos > Math.max(MIN_PATIENCE_NANOS, 2 * longestPauseNanos);
  }
}
