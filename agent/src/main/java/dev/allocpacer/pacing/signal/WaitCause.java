package dev.allocpacer.pacing.signal;

/** What a thread waits for. It is also the blocker that thread dumps show. */
public enum WaitCause {
  HEAP("heap"),
  GC_OVERHEAD("gc-overhead"),
  LIMIT("limit"),
  TURN("turn"),
  DIRECT_MEMORY("direct-memory");

  private final String label;

  WaitCause(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
