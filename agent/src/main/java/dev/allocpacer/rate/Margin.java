package dev.allocpacer.rate;

/** How many times the usual margin for error is kept. Trouble widens it, and calm narrows it. */
final class Margin {
  private static final double WIDENING = 2;
  private static final double MAX_FACTOR = 6;

  /** It is back from the widest after about 35 clean cycles. */
  private static final double KEPT_PER_CYCLE = 0.95;

  private double factor = 1;
  private long widenedInCycle = -1;

  double factor() {
    return factor;
  }

  void widen() {
    factor = Math.min(MAX_FACTOR, factor * WIDENING);
  }

  /** Takes the count of cycles, since the troubles of one cycle are one lesson. */
  void widenOnce(long cycle) {
    if (cycle != widenedInCycle) {
      widenedInCycle = cycle;
      widen();
    }
  }

  void narrow() {
    factor = Math.max(1, factor * KEPT_PER_CYCLE);
  }
}
