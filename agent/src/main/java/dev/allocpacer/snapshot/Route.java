package dev.allocpacer.snapshot;

/**
 * What the tasks of one route have done.
 *
 * @param heldBytes the estimate of what one of its heavy tasks keeps alive at its peak
 * @param shed with {@code aborted}, in observe mode the number that would have been
 * @param leftBehindBytes during a leak, the estimate of what its ended tasks still keep alive
 */
public record Route(
    String name,
    long tasks,
    long allocatedBytes,
    long largestTaskBytes,
    long heldBytes,
    double waitedMillis,
    long shed,
    long aborted,
    @MayBeMissing long leftBehindBytes) {
  /** A route that is not known to leak. */
  public Route(
      String name,
      long tasks,
      long allocatedBytes,
      long largestTaskBytes,
      long heldBytes,
      double waitedMillis,
      long shed,
      long aborted) {
    this(name, tasks, allocatedBytes, largestTaskBytes, heldBytes, waitedMillis, shed, aborted, 0);
  }

  Route leavingBehind(long bytes) {
    return new Route(
        name,
        tasks,
        allocatedBytes,
        largestTaskBytes,
        heldBytes,
        waitedMillis,
        shed,
        aborted,
        bytes);
  }
}
