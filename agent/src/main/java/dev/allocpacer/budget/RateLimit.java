package dev.allocpacer.budget;

/** A fixed rate, kept as the time at which all that was claimed so far will have been earned. */
public final class RateLimit {
  private static final long BURST_NANOS = 100_000_000;

  /**
   * Threads that cannot wait, or that max-delay lets go, leave debt behind. Others make up for only
   * this much of it, so that they are back at the limit within a second of an overload's end.
   */
  private static final long MAX_UNPAID_NANOS = 750_000_000;

  /** Bounds the arithmetic. */
  private static final long MAX_CLAIM_NANOS = 3_600_000_000_000L;

  private static final int EARNED_AT = 0;
  private static final int AWAITED_UNTIL = 1;

  private final Words words = new Words(2);
  private final double nanosPerByte;

  public RateLimit(long bytesPerSecond, long nowNanos) {
    nanosPerByte = 1e9 / Math.max(1, bytesPerSecond);
    words.set(EARNED_AT, nowNanos - BURST_NANOS);
    words.set(AWAITED_UNTIL, nowNanos);
  }

  /** Returns how many bytes pass without a wait after a quiet time. */
  public long burstBytes() {
    return (long) (BURST_NANOS / nanosPerByte);
  }

  /** Claims bytes, or refunds a negative amount, and returns how long until they are earned. */
  public long claim(long bytes, long nowNanos) {
    long maxLeadNanos = Math.max(MAX_UNPAID_NANOS, words.get(AWAITED_UNTIL) - nowNanos);
    while (true) {
      long before = words.get(EARNED_AT);
      long leadNanos = Math.max(-BURST_NANOS, Math.min(maxLeadNanos, before - nowNanos));
      long costNanos = (long) Math.min(MAX_CLAIM_NANOS, bytes * nanosPerByte);
      long aheadNanos = Math.max(-BURST_NANOS, leadNanos + costNanos);
      if (words.compareAndSet(EARNED_AT, before, nowNanos + aheadNanos)) {
        return Math.max(0, aheadNanos);
      }
    }
  }

  /** Takes word that a thread will really wait until then, so that later claims queue behind it. */
  public void awaitedUntil(long untilNanos) {
    long before;
    do {
      before = words.get(AWAITED_UNTIL);
    } while (untilNanos - before > 0 && !words.compareAndSet(AWAITED_UNTIL, before, untilNanos));
  }
}
