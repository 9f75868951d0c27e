package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * One interval of history, which ends at {@code atMillis}. Intervals widen as the JVM ages.
 *
 * @param usedBytes the highest use of the heap that was seen in the interval
 * @param allowedBytesPerSecond the mean while there was a bound; null if there was none
 * @param waitedMillis summed over all threads; in observe mode, what they would have waited
 * @param collections cycles and stop-the-world collections that ended
 * @param troubles stalled cycles, degenerated and full collections
 * @param fullCollections of any cause, polled, and so counted in a full heap too
 * @param pausedMillis in the collector's pauses
 * @param unseenMillis in which the agent could not look at the heap, as between full collections
 * @param keptBytes the least that was in the heap outside heavy tasks, old garbage included
 * @param liveBytes the most that a collection of the whole heap left outside heavy tasks; null if
 *     none ended
 * @param largeArrayBytes allocated in large arrays, as far as that was seen
 */
public record TimelinePoint(
    long atMillis,
    long usedBytes,
    double allocatedBytesPerSecond,
    @Nullable Double allowedBytesPerSecond,
    double waitedMillis,
    long collections,
    long troubles,
    @MayBeMissing long fullCollections,
    @MayBeMissing long pausedMillis,
    @MayBeMissing long unseenMillis,
    @MayBeMissing long keptBytes,
    @Nullable Long liveBytes,
    @MayBeMissing long largeArrayBytes) {}
