package dev.allocpacer.pacing;

/** What a thread waits for. It is also the blocker that thread dumps show. */
enum Cause {
  HEAP("heap"),
  GC_OVERHEAD("gc-overhead"),
  LIMIT("limit"),
  TURN("turn"),
  DIRECT_MEMORY("direct-memory");

  final String label;

  Cause(String label) {
    this.label = label;
  }
}
