package dev.allocpacer.forecast;

import dev.allocpacer.stats.AdaptiveAverage;
import dev.allocpacer.stats.ExponentialAverage;

/** How fast the old generation fills and how long it takes to collect, as running averages. */
public final class PromotionStatistics {
  /** The forecast is shortened by a tenth, so that acting on it is early rather than late. */
  private static final double SAFETY = 0.9;

  private static final double MB = 1 << 20;

  private final ExponentialAverage youngPeriodSeconds = new ExponentialAverage();
  private final ExponentialAverage youngDurationSeconds = new ExponentialAverage();
  private final ExponentialAverage promotedBytes = new ExponentialAverage();
  private final ExponentialAverage directBytes = new ExponentialAverage();
  private final ExponentialAverage oldPeriodSeconds = new ExponentialAverage();
  private final ExponentialAverage oldDurationSeconds = new ExponentialAverage();
  private final ExponentialAverage oldSecondsPerMb = new ExponentialAverage();
  private final AdaptiveAverage expectedPromotionBytes = new AdaptiveAverage(25);

  /** Takes what was promoted, and what was allocated straight into the old generation. */
  public void youngCollection(
      double periodSeconds, double durationSeconds, double promoted, double direct) {
    youngPeriodSeconds.add(periodSeconds);
    youngDurationSeconds.add(durationSeconds);
    promotedBytes.add(promoted);
    directBytes.add(direct);
    expectedPromotionBytes.add(promoted);
  }

  public void oldCycle(double periodSeconds, double durationSeconds, long usedAtStartBytes) {
    oldPeriodSeconds.add(periodSeconds);
    oldDurationSeconds.add(durationSeconds);
    oldSecondsPerMb.add(durationSeconds / Math.max(1, usedAtStartBytes / MB));
  }

  public boolean valid() {
    return youngPeriodSeconds.sampled() && oldDurationSeconds.sampled();
  }

  /** Returns bytes a second into the old generation. */
  public double consumptionRate() {
    double period = youngPeriodSeconds.value();
    return period > 0 ? (promotedBytes.value() + directBytes.value()) / period : 0;
  }

  public double secondsUntilFull(long oldFreeBytes) {
    double room = oldFreeBytes - expectedPromotionBytes.value();
    return Math.max(0, SAFETY * room / (consumptionRate() + 1));
  }

  /** Returns how long an old cycle would take from this use, by the longer of two estimates. */
  public double oldCycleSeconds(long oldUsedBytes) {
    return Math.max(oldDurationSeconds.value(), oldSecondsPerMb.value() * oldUsedBytes / MB);
  }

  public double oldPeriodSeconds() {
    return oldPeriodSeconds.value();
  }

  public double youngDurationSeconds() {
    return youngDurationSeconds.value();
  }
}
