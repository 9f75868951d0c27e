package dev.allocpacer.policy;

/**
 * How many heavy tasks may run at once. A slowed task keeps its half-built result alive for longer,
 * which makes more work for the collector, so under pressure few tasks at full speed beat many slow
 * ones. The count halves when memory runs short and grows by one after a calm spell.
 */
final class TurnCount {
  private static final double FIRST_CALM_SECONDS = 2;
  private static final double LONGEST_CALM_SECONDS = 120;

  /** A failed try at one more turn makes the next try this much later. */
  private static final double BACK_OFF = 4;

  private int turns = 1;
  private double calmSeconds = FIRST_CALM_SECONDS;
  private long changedNanos;
  private boolean trying;

  void restart(long nowNanos) {
    turns = 1;
    changedNanos = nowNanos;
  }

  int update(long nowNanos, boolean shortOfMemory, boolean queueing, double cycleSeconds) {
    double sinceChange = (nowNanos - changedNanos) / 1e9;
    if (shortOfMemory) {
      if (trying) {
        calmSeconds = Math.min(LONGEST_CALM_SECONDS, calmSeconds * BACK_OFF);
      }
      if (trying || turns == 1 || sinceChange > cycleSeconds) {
        turns = Math.max(1, trying ? turns - 1 : turns / 2);
        changedNanos = nowNanos;
      }
      trying = false;
    } else if (queueing && sinceChange > Math.max(calmSeconds, 2 * cycleSeconds)) {
      calmSeconds = trying ? FIRST_CALM_SECONDS : calmSeconds;
      turns++;
      trying = true;
      changedNanos = nowNanos;
    }
    return turns;
  }
}
