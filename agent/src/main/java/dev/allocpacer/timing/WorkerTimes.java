package dev.allocpacer.timing;

import dev.allocpacer.snapshot.Phase;
import java.util.Collection;

/** Statistics of a parallel phase over every worker of every cycle. */
final class WorkerTimes {
  private int mostWorkers;
  private long samples;
  private long sumNanos;
  private long minNanos = Long.MAX_VALUE;
  private long maxNanos;

  /** Adds the time of each worker that took part in one cycle. */
  void add(Collection<Long> nanosOfWorkers) {
    mostWorkers = Math.max(mostWorkers, nanosOfWorkers.size());
    for (long nanos : nanosOfWorkers) {
      samples++;
      sumNanos += nanos;
      minNanos = Math.min(minNanos, nanos);
      maxNanos = Math.max(maxNanos, nanos);
    }
  }

  Phase.Workers summary() {
    return new Phase.Workers(
        mostWorkers, sumNanos / 1e6 / samples, minNanos / 1e6, maxNanos / 1e6, sumNanos / 1e6);
  }
}
