package dev.allocpacer.gc;

/** What the collector is doing beside the application. */
public enum GcPhase {
  IDLE("idle"),
  MARK("mark"),
  EVACUATION("evacuation"),
  UPDATE_REFS("update-refs"),
  /** One pass over the heap that frees nothing by itself: G1's concurrent marking. */
  TRAVERSAL("traversal");

  private final String label;

  GcPhase(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
