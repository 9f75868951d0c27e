package dev.allocpacer.pacing.control;

import dev.allocpacer.snapshot.LightDelay;

/**
 * The delays of light requests that arrive every millisecond: a hold-up of 30 ms delays one by 30,
 * the next by 29, and so on. Recording allocates nothing.
 */
final class DelayTimes {
  /** Each bound is this many times the last, from a millisecond up to about ten minutes. */
  private static final double STEP = 1.1;

  private static final int BOUNDS = 140;

  /** For each bound, the milliseconds in which an arrival would have waited longer than that. */
  private final double[] millisBeyond = new double[BOUNDS];

  private double totalMillis;

  synchronized void addTime(long nanos) {
    totalMillis += nanos / 1e6;
  }

  synchronized void addDelay(long nanos) {
    double bound = 1;
    for (int i = 0; i < BOUNDS && nanos / 1e6 > bound; i++, bound *= STEP) {
      millisBeyond[i] += nanos / 1e6 - bound;
    }
  }

  synchronized LightDelay.Delays view() {
    return new LightDelay.Delays((long) total(), exceededBy(0.5), exceededBy(0.01));
  }

  /** A delay can outlast the stretch in which it began. */
  private double total() {
    return Math.max(totalMillis, millisBeyond[0]);
  }

  /**
   * Returns the delay that this share of the arrivals exceeds, or 0 if that is under a millisecond.
   */
  private double exceededBy(double share) {
    double millis = share * total();
    int i = 0;
    while (i < BOUNDS - 1 && millisBeyond[i] > millis) {
      i++;
    }
    if (i == 0) {
      return 0;
    }
    double between =
        (millisBeyond[i - 1] - millis) / Math.max(1e-9, millisBeyond[i - 1] - millisBeyond[i]);
    return Math.pow(STEP, i - 1) * (1 + (STEP - 1) * Math.min(1, between));
  }
}
