package dev.allocpacer.snapshot;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scope, or a pool: the threads whose names differ only in digits. The name is untrusted text.
 *
 * @param kind {@code pool}, {@code scope}, or {@code other} for the remainder
 * @param bytesPerSecond over about the last second
 * @param outOfReach it allocates heavily in code that has no hooks, so it cannot be paced
 * @param sites where it allocates, the most sampled first; sampled only while armed
 */
public record Allocator(
    String name,
    String kind,
    long allocatedBytes,
    long directBytes,
    double bytesPerSecond,
    long waits,
    double waitedMillis,
    double wouldWaitMillis,
    boolean outOfReach,
    List<Site> sites) {
  /**
   * One place that allocates.
   *
   * @param frames innermost first, as in a stack trace
   * @param share of this allocator's samples, from 0 to 1
   * @param ownFrame the innermost frame of the application's own, or else outside the JDK
   */
  public record Site(
      List<String> frames, long samples, double share, @MayBeMissing @Nullable String ownFrame) {}
}
