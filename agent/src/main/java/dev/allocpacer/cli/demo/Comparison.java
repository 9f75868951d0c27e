package dev.allocpacer.cli.demo;

import dev.allocpacer.snapshot.Allocator;
import java.util.List;
import java.util.Locale;

/** Sets the two runs side by side, and says only what their figures bear out. */
final class Comparison {
  /** Two equal runs can differ by nearly this factor. */
  private static final double CLEAR_GAIN = 2;

  private Comparison() {}

  static String render(
      Scenario scenario, Measurement alone, Measurement paced, List<Allocator> allocators) {
    return format("%s%n", scenario.title())
        + row("%s", "", "no agent", "allocpacer")
        + row("%,.2f ms", "request median", alone.medianMillis(), paced.medianMillis())
        + row("%,.2f ms", "request p99", alone.p99Millis(), paced.p99Millis())
        + row("%,.2f ms", "slowest request", alone.maxMillis(), paced.maxMillis())
        + row("%,d", scenario.setback(), alone.setbacks(), paced.setbacks())
        + (scenario.equals(Scenario.STAMPEDE)
            ? row("%,d", "OutOfMemoryErrors", alone.failures(), paced.failures())
                + row("%,.2f", "exports/s", alone.workPerSecond(), paced.workPerSecond())
            : row("%,.0f", "batch operations/s", alone.workPerSecond(), paced.workPerSecond())
                + row("%s", "batch threads waited", "-", waited(allocators, "batch-#"))
                + row("%s", "request thread waited", "-", waited(allocators, "request-#")))
        + format("%n%s%n", verdict(scenario, alone, paced));
  }

  private static String verdict(Scenario scenario, Measurement alone, Measurement paced) {
    double gain = alone.p99Millis() / paced.p99Millis();
    if (paced.failures() > 0) {
      return "The heap ran out even with the agent.";
    } else if (alone.setbacks() == 0 && alone.failures() == 0) {
      return "The collector kept up on this machine even without the agent: there was nothing to cure.";
    } else if (gain < CLEAR_GAIN) {
      return "The agent did not clearly lower the request p99 in this run. Is the machine busy?";
    } else if (alone.failures() > 0 || alone.workPerSecond() == 0) {
      return format(
          "With the agent nothing ran out of memory, and the request p99 was %,.0fx lower.", gain);
    }
    return format(
        "With the agent the request p99 was %,.0fx lower, at %.0f %% of the %s.",
        gain, 100 * paced.workPerSecond() / alone.workPerSecond(), scenario.work());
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
