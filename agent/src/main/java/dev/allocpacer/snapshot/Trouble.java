package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * How often the collector fell behind. A count is null where this JVM does not tell it.
 *
 * @param stalls allocations that ZGC stalled
 * @param stalledCycles ZGC cycles that a stall caused
 */
public record Trouble(
    @Nullable Long stalls,
    @Nullable Long stalledCycles,
    @Nullable Long degenerated,
    @Nullable Long full,
    @Nullable Long evacuationFailures) {}
