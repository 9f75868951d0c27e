package dev.allocpacer.state;

/**
 * What the collector did after a state file's report was made, while the heap was too full for a
 * newer one.
 *
 * @param millis the time that the two totals cover
 */
public record LaterCounts(long millis, long pausedMillis, long fullCollections) {}
