package dev.allocpacer.gc.steering;

/** What the policy wants of the collector, at one decision. */
public enum CollectorRequest {
  /** Nothing: every flag that was changed gets its own value back. */
  NONE,
  /** No collection, but be ready to start one at once. */
  STAND_BY,
  /** One will be needed shortly. Where it cannot be started at once, start it now. */
  COLLECT_SOON,
  /** The next collection of the collector's cycle, as soon as it can run. */
  COLLECT
}
