package dev.allocpacer.timing;

/** How often a phase may occur in one cycle. */
public enum Recurrence {
  /** At most once. A second time is a bug in whoever records it. */
  SET_ONCE,
  /** Any number of times, which add up to one sample. */
  AGGREGATED
}
