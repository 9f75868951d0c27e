package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * What the controller last saw and decided.
 *
 * @param state {@code idle} (disarmed), {@code armed}, {@code pacing}, {@code stood-down} or {@code
 *     failed}
 * @param reason why it is in that state, as a phrase; empty when idle
 * @param phase the collector's: {@code idle}, {@code mark}, {@code evacuation}, {@code update-refs}
 *     or {@code traversal}
 * @param freeBytes maximum less used less the collector's own reserve
 * @param runwayMillis time until that is gone at the present rate; null if nothing is allocated
 * @param allowedBytesPerSecond what heavy allocators share; null when there is no bound
 * @param tax budget units per byte; 1 under the adaptive policy
 * @param pressure from 0 (nobody waits) to 1 (heavy allocators are at the floor rate)
 */
public record Status(
    String state,
    String reason,
    String phase,
    long usedBytes,
    long freeBytes,
    double allocatedBytesPerSecond,
    @Nullable Double runwayMillis,
    @Nullable Double allowedBytesPerSecond,
    long budgetBytes,
    double tax,
    double pressure) {}
