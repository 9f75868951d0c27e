package dev.allocpacer.snapshot;

/** How long light work was held up while the heap was under pressure, with and without waits. */
public record LightDelay(Delays paced, Delays unpaced) {
  public static final LightDelay NONE = new LightDelay(Delays.NONE, Delays.NONE);

  /** The percentiles of so many samples. */
  public record Delays(long count, double p50Millis, double p99Millis) {
    public static final Delays NONE = new Delays(0, 0, 0);
  }
}
