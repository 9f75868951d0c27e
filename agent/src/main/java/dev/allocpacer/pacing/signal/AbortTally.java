package dev.allocpacer.pacing.signal;

import dev.allocpacer.snapshot.TaskMemory;
import org.jspecify.annotations.Nullable;

/** Counts the tasks that were aborted, with or without a route, and remembers the largest. */
public final class AbortTally {
  private long count;
  private long largestBytes;
  private @Nullable String largestOwner;

  /** Takes what the task held or asked for. Allocates nothing. */
  public synchronized void add(String owner, long bytes) {
    count++;
    if (bytes > largestBytes) {
      largestBytes = bytes;
      largestOwner = owner;
    }
  }

  /** Adds them to what the controller has seen, which does not include a refused array. */
  public TaskMemory addTo(TaskMemory seen) {
    long aborted;
    long bytes;
    String owner;
    // Nothing is allocated under the lock, since a full heap could stall that.
    synchronized (this) {
      aborted = count;
      bytes = largestBytes;
      owner = largestOwner;
    }
    return aborted == 0
        ? seen
        : new TaskMemory(
            seen.tasks(),
            seen.wantedBytes(),
            seen.restBytes(),
            Math.max(bytes, seen.largestBytes()),
            owner,
            seen.runaways(),
            aborted);
  }
}
