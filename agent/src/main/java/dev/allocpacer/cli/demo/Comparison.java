package dev.allocpacer.cli.demo;

import dev.allocpacer.snapshot.Allocator;
import java.util.List;
import java.util.Locale;

/** Sets the two runs side by side, and says only what their figures bear out. */
final class Comparison {
  /** Two equal runs can differ by nearly this factor. */
  private static final double CLEAR_GAIN = 2;

  private Comparison() {}

  static String render(Measurement alone, Measurement paced, List<Allocator> allocators) {
    return row("%s", "", "no agent", "allocpacer")
        + row("%,.2f ms", "request median", alone.medianMillis(), paced.medianMillis())
        + row("%,.2f ms", "request p99", alone.p99Millis(), paced.p99Millis())
        + row("%,.2f ms", "slowest request", alone.maxMillis(), paced.maxMillis())
        + row("%,d", "allocation stalls", alone.stalls(), paced.stalls())
        + row("%,.0f", "batch operations/s", alone.batchPerSecond(), paced.batchPerSecond())
        + row("%s", "batch threads waited", "-", waited(allocators, "batch-#"))
        + row("%s", "request thread waited", "-", waited(allocators, "request-#"))
        + format("%n%s%n", verdict(alone, paced));
  }

  private static String verdict(Measurement alone, Measurement paced) {
    double gain = alone.p99Millis() / paced.p99Millis();
    if (alone.stalls() == 0) {
      return "The collector kept up on this machine even without the agent: there was nothing to cure.";
    }
    if (gain < CLEAR_GAIN) {
      return "The agent did not clearly lower the request p99 in this run. Is the machine busy?";
    }
    return format(
        "With the agent the request p99 was %,.0fx lower, at %.0f %% of the batch throughput.",
        gain, 100 * paced.batchPerSecond() / alone.batchPerSecond());
  }

  private static String waited(List<Allocator> allocators, String pool) {
    return format(
        "%,.0f ms",
        allocators.stream()
            .filter(allocator -> allocator.name().equals(pool))
            .mapToDouble(Allocator::waitedMillis)
            .sum());
  }

  private static String row(String pattern, String name, Object alone, Object paced) {
    return format("%-24s%14s%14s%n", name, format(pattern, alone), format(pattern, paced));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
