package dev.allocpacer.gc;

/** What the policy wants of the collector, at one decision. */
public enum CollectorRequest {
  /** Nothing: every flag that was changed gets its own value back. */
  NONE
}
