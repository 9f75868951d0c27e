package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * One interval of history, which ends at {@code atMillis}. Intervals widen as the JVM ages.
 *
 * @param usedBytes the highest use of the heap in the interval
 * @param allowedBytesPerSecond the mean while there was a bound; null if there was none
 * @param waitedMillis summed over all threads; in observe mode, what they would have waited
 * @param collections cycles and stop-the-world collections that ended
 * @param troubles stalled cycles, degenerated and full collections
 */
public record TimelinePoint(
    long atMillis,
    long usedBytes,
    double allocatedBytesPerSecond,
    @Nullable Double allowedBytesPerSecond,
    double waitedMillis,
    long collections,
    long troubles) {}
