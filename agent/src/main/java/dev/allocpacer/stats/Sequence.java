package dev.allocpacer.stats;

/** The last ten samples of a quantity, with a decaying mean and variance to predict the next. */
public final class Sequence {
  private static final int KEPT = 10;
  private static final double DECAY = 0.3;

  /** Below this many samples the variance says little, and the padding comes from the mean. */
  private static final int SETTLED = 5;

  private static final int TRUSTED = 3;

  private final double sigma;
  private final double[] recent = new double[KEPT];
  private long count;
  private double mean;
  private double variance;

  /** Pads predictions by half a standard deviation. */
  public Sequence() {
    this(0.5);
  }

  Sequence(double sigma) {
    this.sigma = sigma;
  }

  public void add(double sample) {
    if (count == 0) {
      mean = sample;
    } else {
      double difference = sample - mean;
      mean += DECAY * difference;
      variance = (1 - DECAY) * (variance + DECAY * difference * difference);
    }
    recent[(int) (count++ % KEPT)] = sample;
  }

  public long count() {
    return count;
  }

  public double mean() {
    return mean;
  }

  /** Tells whether a specialised sequence may stand in for the general one. */
  public boolean trusted() {
    return count >= TRUSTED;
  }

  /** Returns the plain mean of the last samples, ten at most, or 0 if there are none. */
  public double meanOfLast(int wanted) {
    int taken = (int) Math.min(count, Math.min(wanted, KEPT));
    double sum = 0;
    for (int back = 1; back <= taken; back++) {
      sum += recent[(int) ((count - back) % KEPT)];
    }
    return taken == 0 ? 0 : sum / taken;
  }

  /** Returns the largest of the last samples, ten at most, or 0 if there are none. */
  public double maxOfLast(int wanted) {
    double max = 0;
    for (int back = 1; back <= Math.min(count, Math.min(wanted, KEPT)); back++) {
      max = Math.max(max, recent[(int) ((count - back) % KEPT)]);
    }
    return max;
  }

  double predict() {
    double deviation = Math.sqrt(variance);
    if (count < SETTLED) {
      deviation = Math.max(deviation, mean * (SETTLED - count) / 2);
    }
    return mean + sigma * deviation;
  }

  /** Predicts a rate, size or time, which cannot be negative. */
  public double predictAmount() {
    return Math.max(0, predict());
  }

  /** Predicts a share, from 0 to 1. */
  public double predictRatio() {
    return Math.min(1, predictAmount());
  }
}
