package dev.allocpacer.gc.events;

/** The ways in which a collector falls behind. */
enum Setback {
  STALL,
  STALLED_CYCLE,
  DEGENERATED,
  FULL,
  EVACUATION_FAILURE;

  /** Whether only Flight Recorder tells of it. */
  boolean needsDetail() {
    return this == STALL || this == EVACUATION_FAILURE;
  }
}
