package dev.allocpacer.rate;

/**
 * The time that may go to waiting that buys nothing. The controller and the thread that has direct
 * buffers cleaned both draw on it.
 */
public final class WaitBudget {
  /** Enough for a trial of pacing on a collector whose cycles take a second. */
  private static final double FULL_SECONDS = 3;

  /** In the long run, wrong decisions cost the heavy work at most this share of its time. */
  private static final double REFILL_SHARE = 0.02;

  private double seconds = FULL_SECONDS;
  private long updatedNanos;

  public WaitBudget(long nowNanos) {
    updatedNanos = nowNanos;
  }

  /**
   * Charges time that has passed. It may overdraw the budget, which then takes longer to refill.
   */
  public synchronized void spend(double spentSeconds, long nowNanos) {
    seconds = balance(nowNanos) - spentSeconds;
    updatedNanos = nowNanos;
  }

  public boolean isEmpty(long nowNanos) {
    return balance(nowNanos) <= 0;
  }

  public boolean isHalfFull(long nowNanos) {
    return balance(nowNanos) >= FULL_SECONDS / 2;
  }

  public boolean isFull(long nowNanos) {
    return balance(nowNanos) >= FULL_SECONDS;
  }

  private synchronized double balance(long nowNanos) {
    return Math.min(FULL_SECONDS, seconds + REFILL_SHARE * (nowNanos - updatedNanos) / 1e9);
  }
}
