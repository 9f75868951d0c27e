package dev.allocpacer.snapshot;

/**
 * Direct buffers against {@code MaxDirectMemorySize}.
 *
 * @param cleanings collections that the agent asked for in order to free buffers
 * @param outOfMemoryErrors buffers that the JDK refused
 */
public record DirectMemory(
    long maxBytes,
    long usedBytes,
    long peakBytes,
    long cleanings,
    @MayBeMissing long outOfMemoryErrors) {
  public DirectMemory(long maxBytes, long usedBytes, long peakBytes, long cleanings) {
    this(maxBytes, usedBytes, peakBytes, cleanings, 0);
  }
}
