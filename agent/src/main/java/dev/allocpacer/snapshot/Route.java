package dev.allocpacer.snapshot;

/**
 * What the tasks of one route have done.
 *
 * @param heldBytes the estimate of what one of its heavy tasks keeps alive at its peak
 * @param shed with {@code aborted}, in observe mode the number that would have been
 */
public record Route(
    String name,
    long tasks,
    long allocatedBytes,
    long largestTaskBytes,
    long heldBytes,
    double waitedMillis,
    long shed,
    long aborted) {}
