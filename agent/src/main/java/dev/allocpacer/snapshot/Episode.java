package dev.allocpacer.snapshot;

/** A change of {@link Status#state} to pacing, stood-down, failed or back to idle, and why. */
public record Episode(long atMillis, String state, String reason) {
  /** The reason when light work has stalled more than once as the heap ran out. */
  public static final String REPEATED_STALLS = "the collector fell behind the rate of allocation";
}
