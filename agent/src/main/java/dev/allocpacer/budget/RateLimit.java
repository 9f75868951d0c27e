package dev.allocpacer.budget;

/** A fixed rate, kept as the time at which all that was claimed so far will have been earned. */
public final class RateLimit {
  private static final long BURST_NANOS = 100_000_000;

  /** Bounds the arithmetic. Nobody is served by a longer debt. */
  private static final long MAX_DEBT_NANOS = 3_600_000_000_000L;

  private final Words earnedAt = new Words(1);
  private final double nanosPerByte;

  public RateLimit(long bytesPerSecond, long nowNanos) {
    nanosPerByte = 1e9 / Math.max(1, bytesPerSecond);
    earnedAt.set(0, nowNanos - BURST_NANOS);
  }

  /** Returns how many bytes could be claimed now without a wait. */
  public double savedBytes(long nowNanos) {
    return Math.max(0, Math.min(BURST_NANOS, nowNanos - earnedAt.get(0))) / nanosPerByte;
  }

  /** Claims bytes, or refunds a negative amount, and returns how long until they are earned. */
  public long claim(long bytes, long nowNanos) {
    while (true) {
      long before = earnedAt.get(0);
      double aheadNanos = Math.max(before - nowNanos, -BURST_NANOS) + bytes * nanosPerByte;
      long bounded = (long) Math.max(-BURST_NANOS, Math.min(MAX_DEBT_NANOS, aheadNanos));
      if (earnedAt.compareAndSet(0, before, nowNanos + bounded)) {
        return Math.max(0, bounded);
      }
    }
  }
}
