package dev.allocpacer.snapshot;

import java.util.List;

/**
 * All waiting so far.
 *
 * @param deferred waits put off because waiting was unsafe, as under a lock
 * @param histogram every level from the lowest to the highest seen
 * @param causes those that have occurred, the longest total first
 * @param deferrals why waits were put off, the most frequent reason first
 */
public record Waits(
    long waits,
    double waitedMillis,
    double wouldWaitMillis,
    long deferred,
    List<Level> histogram,
    List<Cause> causes,
    @MayBeMissing List<Deferral> deferrals) {
  public Waits(
      long waits,
      double waitedMillis,
      double wouldWaitMillis,
      long deferred,
      List<Level> histogram,
      List<Cause> causes) {
    this(waits, waitedMillis, wouldWaitMillis, deferred, histogram, causes, List.of());
  }

  /** Returns the waiting for a cause, with what observe mode would have waited. */
  public double millisFor(String cause) {
    for (Cause each : causes) {
      if (each.cause().equals(cause)) {
        return each.waitedMillis() + each.wouldWaitMillis();
      }
    }
    return 0;
  }

  /** Waits of at least {@code fromMillis} and under {@code toMillis}. */
  public record Level(long fromMillis, long toMillis, long count, double sumMillis) {}

  /**
   * The waits for one reason.
   *
   * @param cause {@code heap}, {@code gc-overhead}, {@code limit}, {@code turn} (for older heavy
   *     tasks to finish) or {@code direct-memory}
   */
  public record Cause(String cause, long waits, double waitedMillis, double wouldWaitMillis) {}

  /**
   * The waits that were put off for one reason.
   *
   * @param reason {@code event-loop}, {@code lock}, {@code unsafe-code}, {@code busy-pool} or
   *     {@code interrupted}
   * @param allocator the pool or scope whose waits it put off most often
   */
  public record Deferral(String reason, long count, String allocator) {}
}
