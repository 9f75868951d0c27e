package dev.allocpacer.policy;

import dev.allocpacer.stats.BackOff;

/**
 * How many heavy tasks may run at once. A slowed task keeps its half-built result alive for longer,
 * which makes more work for the collector, so under pressure few tasks at full speed beat many slow
 * ones. The count halves when memory runs short and doubles after a calm spell.
 */
final class TurnCount {
  private static final long CALM_NANOS = 500_000_000;

  /** A failed try at more turns puts the next one off. */
  private final BackOff afterFailedTry = new BackOff(16 * CALM_NANOS);

  private int turns = 1;
  private long changedNanos;
  private boolean trying;

  void restart(long nowNanos) {
    turns = 1;
    changedNanos = nowNanos;
    trying = false;
  }

  int update(long nowNanos, boolean shortOfMemory, boolean queueing, double cycleSeconds) {
    long nanos = nowNanos - changedNanos;
    if (shortOfMemory) {
      if (trying) {
        afterFailedTry.failed(nowNanos);
      }
      if (trying || turns == 1 || nanos > 1e9 * cycleSeconds) {
        turns = Math.max(1, turns / 2);
        changedNanos = nowNanos;
      }
      trying = false;
    } else if (queueing
        && nanos > Math.max(CALM_NANOS, 2e9 * cycleSeconds)
        && !afterFailedTry.isResting(nowNanos)) {
      if (trying) {
        afterFailedTry.succeeded();
      }
      turns *= 2;
      trying = true;
      changedNanos = nowNanos;
    }
    return turns;
  }
}
