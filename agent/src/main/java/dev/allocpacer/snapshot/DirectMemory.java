package dev.allocpacer.snapshot;

/**
 * Direct buffers against {@code MaxDirectMemorySize}.
 *
 * @param cleanings collections that the agent asked for in order to free buffers
 */
public record DirectMemory(long maxBytes, long usedBytes, long peakBytes, long cleanings) {}
