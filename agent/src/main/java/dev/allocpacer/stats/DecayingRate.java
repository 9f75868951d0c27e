package dev.allocpacer.stats;

/** An amount per second over roughly the last window, from samples at uneven intervals. */
public final class DecayingRate {
  private final double windowSeconds;
  private double amount;
  private double seconds;

  public DecayingRate(double windowSeconds) {
    this.windowSeconds = windowSeconds;
  }

  public void add(double added, double overSeconds) {
    double kept = windowSeconds / (windowSeconds + overSeconds);
    amount = amount * kept + added;
    seconds = seconds * kept + overSeconds;
  }

  public double perSecond() {
    return seconds > 0 ? amount / seconds : 0;
  }

  /** Returns the rate with a one-off amount left out. */
  public double perSecondBeyond(double excused) {
    return seconds > 0 ? Math.max(0, amount - excused) / seconds : 0;
  }

  public void reset() {
    amount = 0;
    seconds = 0;
  }
}
