package dev.allocpacer.cli.demo;

/**
 * What one run of the demo's application came to.
 *
 * @param failures requests and exports that ran out of memory
 * @param setbacks stalls or full collections, by the collector's own log
 */
record Measurement(
    double medianMillis,
    double p99Millis,
    double maxMillis,
    double workPerSecond,
    long failures,
    long setbacks) {
  /** Reads what follows {@link DemoApplication#RESULT}. */
  static Measurement parse(String fields, long setbacks) {
    String[] values = fields.split(" ", -1);
    return new Measurement(
        Long.parseLong(values[0]) / 1e6,
        Long.parseLong(values[1]) / 1e6,
        Long.parseLong(values[2]) / 1e6,
        Double.parseDouble(values[3]),
        Long.parseLong(values[4]),
        setbacks);
  }
}
