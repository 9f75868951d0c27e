package dev.allocpacer.timing;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/** The times of one phase: an exact total and extremes, and quartiles to within 1 % or 1 us. */
final class Samples {
  private static final int SIGNIFICANT_DIGITS = 2;

  /** An hour. It bounds a histogram at 26 KB; longer samples still count in full in the total. */
  private static final long HIGHEST_MICROS = 3_600_000_000L;

  private final Histogram micros;
  private final AtomicLong totalNanos = new AtomicLong();
  private final AtomicLong minNanos = new AtomicLong(Long.MAX_VALUE);
  private final AtomicLong maxNanos = new AtomicLong();
  private long untimed;

  private Samples(Histogram micros) {
    this.micros = micros;
  }

  /** Starts small and widens to the longest sample. The caller excludes other threads. */
  static Samples compact() {
    return new Samples(new Histogram(SIGNIFICANT_DIGITS));
  }

  /** Takes samples from any thread without allocating or blocking. */
  static Samples lockFree() {
    Histogram micros = new AtomicHistogram(HIGHEST_MICROS, SIGNIFICANT_DIGITS);
    // Linking the call site allocates and loads classes, which later callers cannot afford.
    micros.recordValue(1);
    micros.reset();
    return new Samples(micros);
  }

  void add(long sampleNanos) {
    long nanos = Math.max(0, sampleNanos);
    totalNanos.addAndGet(nanos);
    for (long min = minNanos.get(); nanos < min; min = minNanos.get()) {
      minNanos.compareAndSet(min, nanos);
    }
    for (long max = maxNanos.get(); nanos > max; max = maxNanos.get()) {
      maxNanos.compareAndSet(max, nanos);
    }
    // Last, so that a reader who sees the count also sees the extremes.
    micros.recordValue(Math.min(HIGHEST_MICROS, nanos / 1000));
  }

  /** Adds occurrences whose single times are unknown. The caller excludes other threads. */
  void addUntimed(long occurrences, long sumNanos) {
    untimed += occurrences;
    totalNanos.addAndGet(Math.max(0, sumNanos));
  }

  /** Returns a copy with one more sample. The caller excludes writers. */
  Samples plus(long nanos) {
    Samples copy = compact();
    copy.micros.add(micros);
    copy.totalNanos.set(totalNanos.get());
    copy.minNanos.set(minNanos.get());
    copy.maxNanos.set(maxNanos.get());
    copy.untimed = untimed;
    copy.add(nanos);
    return copy;
  }

  long count() {
    return micros.getTotalCount() + untimed;
  }

  double totalMillis() {
    return totalNanos.get() / 1e6;
  }

  /** Returns the 0th, 25th, 50th, 75th and 100th percentile. There must be a sample. */
  List<Double> levelsMillis() {
    double min = minNanos.get() / 1e6;
    double max = maxNanos.get() / 1e6;
    return List.of(min, level(25, min, max), level(50, min, max), level(75, min, max), max);
  }

  private double level(int percentile, double minMillis, double maxMillis) {
    return Math.max(minMillis, Math.min(maxMillis, micros.getValueAtPercentile(percentile) / 1e3));
  }
}
