package dev.allocpacer.stats;

/** A weighted average that is a plain mean until it has enough samples for its weight. */
public final class AdaptiveAverage {
  private final int weightPercent;
  private int samples;
  private double value;

  public AdaptiveAverage(int weightPercent) {
    this.weightPercent = weightPercent;
  }

  public void add(double sample) {
    samples = Math.min(samples + 1, 100);
    value = ExponentialAverage.blend(value, sample, Math.max(weightPercent, 100 / samples));
  }

  public double value() {
    return value;
  }
}
