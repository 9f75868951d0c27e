package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * One heavy task, which has ended or is still in flight.
 *
 * @param name its route, scope or pool; untrusted text
 * @param heldBytes the estimate of what it kept alive at its peak
 * @param site the application's own frame in which it was most often found allocating
 * @param traceId OpenTelemetry's, where that is present
 */
public record LargeTask(
    String name,
    long startEpochMillis,
    double millis,
    long allocatedBytes,
    long heldBytes,
    double waitedMillis,
    @MayBeMissing @Nullable String site,
    @MayBeMissing @Nullable String traceId) {}
