package dev.allocpacer.it.bench;

/** A workload on a JVM, in which variants are compared, and what the agent must achieve there. */
record Cell(Workload workload, Platform platform, Goal goal) {
  String label() {
    return workload.label() + " on " + platform.label();
  }
}
