package dev.allocpacer.stats;

/** An average in which the first sample counts fully and each later one by half. */
public final class ExponentialAverage {
  private static final int LATER_WEIGHT = 50;

  private double value;
  private boolean sampled;

  /** Moves an average towards a sample by a weight in percent. */
  static double blend(double average, double sample, int weight) {
    return ((100 - weight) * average + weight * sample) / 100;
  }

  public void add(double sample) {
    value = blend(value, sample, sampled ? LATER_WEIGHT : 100);
    sampled = true;
  }

  public double value() {
    return value;
  }

  public boolean sampled() {
    return sampled;
  }
}
