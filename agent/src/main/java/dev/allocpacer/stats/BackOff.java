package dev.allocpacer.stats;

/**
 * A rest from a remedy that has failed, twice as long each time and ten minutes at most. One thread
 * writes it, and any may read it.
 */
public final class BackOff {
  private static final long LONGEST_NANOS = 600_000_000_000L;

  private final long firstNanos;
  private long nextNanos;
  private volatile long untilNanos;
  private volatile boolean begun;

  public BackOff(long firstNanos) {
    this.firstNanos = firstNanos;
    nextNanos = firstNanos;
  }

  /** A failure long after the last rest is a new incident, and starts the rests over. */
  public void failed(long nowNanos) {
    if (begun && nowNanos - untilNanos > LONGEST_NANOS) {
      nextNanos = firstNanos;
    }
    untilNanos = nowNanos + nextNanos;
    begun = true;
    nextNanos = Math.min(LONGEST_NANOS, 2 * nextNanos);
  }

  /** Makes the next rest as short as the first. */
  public void succeeded() {
    nextNanos = firstNanos;
  }

  public boolean isResting(long nowNanos) {
    return begun && untilNanos - nowNanos >= 0;
  }
}
