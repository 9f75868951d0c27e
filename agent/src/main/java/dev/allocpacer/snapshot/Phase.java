package dev.allocpacer.snapshot;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of the phase table. Rows come in tree order, parents first.
 *
 * @param id the path in the tree, joined by slashes
 * @param levelsMillis the 0th, 25th, 50th, 75th and 100th percentile of the time per cycle
 * @param workers for a parallel phase, the time per worker
 */
public record Phase(
    String id,
    String name,
    int depth,
    long count,
    double totalMillis,
    List<Double> levelsMillis,
    @MayBeMissing @Nullable Workers workers) {
  /** Far deeper than any collector's tree. Renderers indent by the depth. */
  private static final int MAX_DEPTH = 32;

  public Phase {
    if (depth < 0 || depth > MAX_DEPTH) {
      throw new IllegalArgumentException("depth should be from 0 to " + MAX_DEPTH);
    }
  }

  /** Statistics of a parallel phase's times per worker and cycle. */
  public record Workers(
      int count, double averageMillis, double minMillis, double maxMillis, double sumMillis) {}
}
