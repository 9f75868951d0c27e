package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * How often the collector fell behind. A count is null where this JVM does not tell it.
 *
 * @param stalls allocations that ZGC stalled
 * @param stalledCycles ZGC cycles that a stall caused
 * @param outOfMemoryErrors those that the JVM itself has thrown since its start, caught or not
 */
public record Trouble(
    @Nullable Long stalls,
    @Nullable Long stalledCycles,
    @Nullable Long degenerated,
    @Nullable Long full,
    @Nullable Long evacuationFailures,
    @Nullable Long outOfMemoryErrors) {
  public static final Trouble UNTOLD = new Trouble(null, null, null, null, null, null);
}
