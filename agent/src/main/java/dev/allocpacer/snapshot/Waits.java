package dev.allocpacer.snapshot;

import java.util.List;

/**
 * All waiting so far.
 *
 * @param deferred waits put off because waiting was unsafe, as under a lock
 * @param histogram every level from the lowest to the highest seen
 * @param causes those that have occurred, the longest total first
 */
public record Waits(
    long waits,
    double waitedMillis,
    double wouldWaitMillis,
    long deferred,
    List<Level> histogram,
    List<Cause> causes) {

  /** Waits of at least {@code fromMillis} and under {@code toMillis}. */
  public record Level(long fromMillis, long toMillis, long count, double sumMillis) {}

  /**
   * The waits for one reason.
   *
   * @param cause {@code heap}, {@code gc-overhead}, {@code limit}, {@code turn} (for older heavy
   *     tasks to finish) or {@code direct-memory}
   */
  public record Cause(String cause, long waits, double waitedMillis, double wouldWaitMillis) {}
}
