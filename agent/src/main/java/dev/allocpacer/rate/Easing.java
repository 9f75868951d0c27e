package dev.allocpacer.rate;

/** Keeps pacing from costing over half of the throughput that the application had without it. */
final class Easing {
  private static final double KEPT_SHARE = 0.5;

  /** Memory comes back once in a cycle, so the throughput may lead or lag by one, or this long. */
  private static final double MIN_LAG_SECONDS = 1;

  private double keptBytesPerSecond;
  private double lagBytes;
  private boolean eased;

  void restart(double unpacedBytesPerSecond) {
    keptBytesPerSecond = KEPT_SHARE * unpacedBytesPerSecond;
    lagBytes = 0;
    eased = false;
  }

  /**
   * Returns the rate that heavy allocators must get whatever the law says, or 0.
   *
   * @param waitedSeconds for how much of the last tick they waited
   * @param allocatedBytes what was allocated in that tick
   */
  double update(double waitedSeconds, long allocatedBytes, double cycleSeconds) {
    double maxLagBytes = keptBytesPerSecond * Math.max(MIN_LAG_SECONDS, cycleSeconds);
    lagBytes =
        Math.max(-maxLagBytes, lagBytes + keptBytesPerSecond * waitedSeconds - allocatedBytes);
    eased = lagBytes > (eased ? 0 : maxLagBytes);
    return eased ? keptBytesPerSecond : 0;
  }
}
