package dev.allocpacer.pacing.signal;

/**
 * Whether any light work runs, without which there is nobody to pace the rate for. The census sees
 * it in slow threads, and the controller in small tasks and in lanes that ask for little.
 */
public final class LightWork {
  private static final long MEMORY_NANOS = 10_000_000_000L;

  /** A thread that allocates under this share of what the fastest does is light. */
  private static final double LIGHT_SHARE = 0.2;

  /** Less than this is a timer or a monitor, and no service. */
  public static final double MIN_BYTES_PER_SECOND = 32 << 10;

  private volatile long seenNanos;

  /** The census's alone. One sighting may be only the heavy work's start. */
  private boolean seenInLastCensus;

  LightWork(long nowNanos) {
    seenNanos = nowNanos - MEMORY_NANOS;
  }

  public void seen(long nowNanos) {
    seenNanos = nowNanos;
  }

  /** Takes what each of the application's threads has allocated since the last census. */
  public void census(long[] bytes, double seconds, long nowNanos) {
    long most = 0;
    for (long each : bytes) {
      most = Math.max(most, each);
    }
    long lightBytes = 0;
    for (long each : bytes) {
      lightBytes += each < LIGHT_SHARE * most ? each : 0;
    }
    boolean found = lightBytes > MIN_BYTES_PER_SECOND * seconds;
    if (found && seenInLastCensus) {
      seen(nowNanos);
    }
    seenInLastCensus = found;
  }

  public boolean ranLately(long nowNanos) {
    return nowNanos - seenNanos < MEMORY_NANOS;
  }
}
