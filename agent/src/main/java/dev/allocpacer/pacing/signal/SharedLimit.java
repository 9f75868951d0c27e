package dev.allocpacer.pacing.signal;

import dev.allocpacer.budget.RateLimit;

/**
 * One {@code limit}. Small tasks count towards it, but large ones do their waiting for as long as
 * the small ones together stay within a share of the rate.
 */
public final class SharedLimit {
  /** Large tasks go on a little after each max-delay, and the rest of the rate covers that. */
  private static final double SMALL_TASKS_SHARE = 0.5;

  private final RateLimit all;
  private final RateLimit smallTasks;

  SharedLimit(long bytesPerSecond, long nowNanos) {
    all = new RateLimit(bytesPerSecond, nowNanos);
    smallTasks = new RateLimit((long) (SMALL_TASKS_SHARE * bytesPerSecond), nowNanos);
  }

  /** Claims bytes, or refunds a negative amount, and returns how long the task must wait. */
  public long claim(long bytes, boolean small, long nowNanos) {
    long nanos = all.claim(bytes, nowNanos);
    return small ? Math.min(nanos, smallTasks.claim(bytes, nowNanos)) : nanos;
  }

  /** Takes word that a thread will really wait until then. */
  public void awaitedUntil(long untilNanos) {
    all.awaitedUntil(untilNanos);
    smallTasks.awaitedUntil(untilNanos);
  }

  /** Returns how many bytes pass without a wait after a quiet time. */
  public long burstBytes() {
    return all.burstBytes();
  }
}
