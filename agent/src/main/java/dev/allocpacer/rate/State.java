package dev.allocpacer.rate;

/** What the pacer is doing, from the least notable to the most. */
public enum State {
  IDLE("idle"),
  ARMED("armed"),
  PACING("pacing"),
  STOOD_DOWN("stood-down");

  private final String label;

  State(String label) {
    this.label = label;
  }

  /** Returns its name in reports. */
  public String label() {
    return label;
  }
}
