package dev.allocpacer.it.bench;

import org.jspecify.annotations.Nullable;

/**
 * One line of the results file.
 *
 * @param build a checksum of the agent's jar; empty without the agent
 * @param folder where its output, GC log and report are, beside the results file
 * @param figures null if it crashed or hung
 */
record Run(
    String workload,
    String platform,
    String variant,
    String build,
    String folder,
    Goal goal,
    @Nullable Figures figures) {

  /** Runs with the same cell are compared with each other. */
  String cell() {
    return workload + " on " + platform;
  }
}
