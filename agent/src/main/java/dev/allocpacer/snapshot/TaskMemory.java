package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * What the heavy tasks needed at the moment when they needed most, whether they ran or queued.
 *
 * @param tasks how many were in flight
 * @param wantedBytes what they would have held together at their peaks
 * @param restBytes the live data beside them
 * @param largestBytes the most that any one task has held, at any time
 * @param largestOwner the route, scope or pool of that task
 * @param runaways how many tasks were found to be exhausting the heap alone
 * @param aborted how many were ended for that, or in observe mode would have been
 */
public record TaskMemory(
    int tasks,
    long wantedBytes,
    long restBytes,
    long largestBytes,
    @MayBeMissing @Nullable String largestOwner,
    long runaways,
    @MayBeMissing long aborted) {
  public static final TaskMemory NONE = new TaskMemory(0, 0, 0, 0, null, 0, 0);
}
