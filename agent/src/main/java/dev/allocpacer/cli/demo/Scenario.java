package dev.allocpacer.cli.demo;

import java.util.List;

/**
 * One of the demo's workloads.
 *
 * @param setback what the collector does when it cannot cope, in the plural
 * @param setbackLine matches the one line that the JVM logs for each
 * @param work what the heavy side does, as in "exports/s"
 */
record Scenario(
    String title,
    String story,
    Class<?> application,
    List<String> flags,
    int warmUpSeconds,
    String setback,
    String setbackLine,
    String work) {
  static final Scenario STAMPEDE =
      new Scenario(
          "A stampede, on the default collector with a heap of 512 MB",
          "%s exports of %s MB start at once, in one pool with %s light requests a second."
              .formatted(
                  StampedeApplication.EXPORTS,
                  StampedeApplication.EXPORT_MB,
                  StampedeApplication.REQUESTS_PER_SECOND),
          StampedeApplication.class,
          List.of("-Xmx512m"),
          2,
          "full collections",
          ".* Pause Full .*ms",
          "exports");

  static final Scenario NOISY_NEIGHBOUR =
      new Scenario(
          "A noisy neighbour, on ZGC with a heap of 640 MB",
          "%s batch threads allocate flat out while one thread serves %s light requests a second."
              .formatted(DemoApplication.BATCH_THREADS, DemoApplication.REQUESTS_PER_SECOND),
          DemoApplication.class,
          List.of("-XX:+UseZGC", "-Xms640m", "-Xmx640m", "-XX:+AlwaysPreTouch"),
          3,
          "allocation stalls",
          ".*] Allocation Stall \\(.*",
          "batch operations");

  /** The commonest incident comes first. */
  static final List<Scenario> ALL = List.of(STAMPEDE, NOISY_NEIGHBOUR);
}
