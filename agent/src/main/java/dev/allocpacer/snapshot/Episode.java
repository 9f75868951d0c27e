package dev.allocpacer.snapshot;

/**
 * A change of {@link Status#state} to pacing, stood-down, failed or idle, or a new reason for it.
 */
public record Episode(long atMillis, String state, String reason) {
  /** The reason when light work has stalled more than once as the heap ran out. */
  public static final String REPEATED_STALLS = "the collector fell behind the rate of allocation";

  /** The reason when more than one collection has shown live data to drain. */
  public static final String BACKLOG =
      "live data was filling the heap, and drains while its producer waits";
}
