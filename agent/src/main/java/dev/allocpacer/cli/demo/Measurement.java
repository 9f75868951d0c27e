package dev.allocpacer.cli.demo;

/**
 * What one run of the demo's application came to.
 *
 * @param stalls allocations that the collector stalled, by its own log
 */
record Measurement(
    double medianMillis, double p99Millis, double maxMillis, double batchPerSecond, long stalls) {

  /** Reads what follows {@link DemoApplication#RESULT}. */
  static Measurement parse(String fields, long stalls) {
    String[] values = fields.split(" ", -1);
    return new Measurement(
        Long.parseLong(values[0]) / 1e6,
        Long.parseLong(values[1]) / 1e6,
        Long.parseLong(values[2]) / 1e6,
        Double.parseDouble(values[3]),
        stalls);
  }
}
