package dev.allocpacer.report;

/** An axis from zero up to a round number, in round steps. */
record Scale(double step, int steps) {
  private static final long[] TIME_STEPS_SECONDS = {
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200
  };
  private static final double DAY_MILLIS = 86_400_000;

  /** Fits a plain number in at most this many steps. */
  static Scale of(double most, int steps) {
    return covering(most, roundUp(Math.max(1, most) / steps));
  }

  /** Fits bytes, with steps that are round in their binary unit. */
  static Scale ofBytes(double most, int steps) {
    double least = Math.max(1024, most) / steps;
    double unit = Math.pow(1024, Math.floor(Math.log(least) / Math.log(1024)));
    double step = roundUp(least / unit);
    return covering(most, (step >= 500 ? 1024 * step / 1000 : step) * unit);
  }

  /** Returns a step that reads well on a clock, of which at most this many fit in the span. */
  static double timeStepMillis(double spanMillis, int steps) {
    double least = Math.max(1, spanMillis / steps);
    if (least <= 1000) {
      return roundUp(least);
    }
    for (long seconds : TIME_STEPS_SECONDS) {
      if (seconds * 1000.0 >= least) {
        return seconds * 1000.0;
      }
    }
    return roundUp(least / DAY_MILLIS) * DAY_MILLIS;
  }

  private static Scale covering(double most, double step) {
    return new Scale(step, (int) Math.max(1, Math.ceil(most / step)));
  }

  /** Returns the next of 1, 2, 5, 10, 20 and so on. */
  private static double roundUp(double value) {
    double power = Math.pow(10, Math.floor(Math.log10(value)));
    double leading = value / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
  }

  /** Returns a value's height from 0 to 1. One beyond the axis is drawn at its end. */
  double share(double value) {
    return Math.max(0, Math.min(1, Units.finite(value / step / steps)));
  }
}
