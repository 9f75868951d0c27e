package dev.allocpacer.it.bench;

/** A workload on a JVM, in which variants are compared. */
record Cell(Workload workload, Platform platform) {
  String label() {
    return workload.label() + " on " + platform.label();
  }
}
