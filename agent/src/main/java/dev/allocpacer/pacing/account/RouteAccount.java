package dev.allocpacer.pacing.account;

import dev.allocpacer.snapshot.Route;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** What the tasks of one route have done. Their own threads add to it, without a lock. */
public final class RouteAccount {
  private static final int TASKS = 0;
  private static final int BYTES = 1;
  private static final int WAITED_NANOS = 2;
  private static final int SHED = 3;
  private static final int ABORTED = 4;

  private final String name;
  private final AtomicLongArray totals = new AtomicLongArray(ABORTED + 1);
  private final AtomicLong largestBytes = new AtomicLong();

  /** An estimate, in which a lost update does no harm. */
  private volatile long heldBytes;

  RouteAccount(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** Takes a task that has ended, with 0 held if it was light. */
  public void ended(long bytes, long peakHeldBytes, long waitedNanos, boolean aborted) {
    totals.incrementAndGet(TASKS);
    totals.addAndGet(BYTES, bytes);
    long largest = largestBytes.get();
    while (bytes > largest && !largestBytes.compareAndSet(largest, bytes)) {
      largest = largestBytes.get();
    }
    if (peakHeldBytes > 0) {
      // Later estimates are the better ones, since more collections have shown what survives. A
      // task counts by its size, so that a route's smaller ones do not hide its large ones.
      long before = heldBytes;
      double weight = (double) peakHeldBytes / (before + peakHeldBytes);
      heldBytes = before + (long) (weight * (peakHeldBytes - before));
    }
    if (waitedNanos > 0) {
      totals.addAndGet(WAITED_NANOS, waitedNanos);
    }
    if (aborted) {
      totals.incrementAndGet(ABORTED);
    }
  }

  /** Takes a request that was refused after this wait, and returns how many have been. */
  public long shed(long waitedNanos) {
    totals.addAndGet(WAITED_NANOS, waitedNanos);
    return totals.incrementAndGet(SHED);
  }

  Route view() {
    return new Route(
        name,
        totals.get(TASKS),
        totals.get(BYTES),
        largestBytes.get(),
        heldBytes,
        totals.get(WAITED_NANOS) / 1e6,
        totals.get(SHED),
        totals.get(ABORTED));
  }
}
