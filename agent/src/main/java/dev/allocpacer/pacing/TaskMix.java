package dev.allocpacer.pacing;

/**
 * What kind of tasks an account runs. Threads update it without a lock: it is a pair of moving
 * averages, which a lost update does not disturb.
 */
final class TaskMix {
  /** A task passes up to four boundaries: its pool's and its server's, on the way in and out. */
  private static final int BOUNDARIES_OF_TWO_TASKS = 8;

  private static final double WEIGHT = 0.125;

  private int boundaries;
  private volatile double boundariesPerLargeTask;
  private volatile double largeTaskBytes;

  void boundary() {
    // Stops writing to the shared line once the answer is plain.
    if (boundaries < 16 * BOUNDARIES_OF_TWO_TASKS) {
      boundaries++;
    }
  }

  void largeTaskEnded(long bytes) {
    double mean = largeTaskBytes;
    largeTaskBytes = mean == 0 ? bytes : mean + WEIGHT * (bytes - mean);
    double between = boundariesPerLargeTask;
    boundariesPerLargeTask = between + WEIGHT * (boundaries - between);
    boundaries = 0;
  }

  /** Returns the usual size of a large task; 0 until one has ended. */
  double largeTaskBytes() {
    return largeTaskBytes;
  }

  /** Tells whether small tasks need these threads too. */
  boolean servesSmallTasks() {
    return Math.max(boundaries, boundariesPerLargeTask) > BOUNDARIES_OF_TWO_TASKS;
  }
}
