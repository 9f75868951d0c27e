package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TaskMemory;

/**
 * What the heavy tasks needed together at the worst moment. Every output takes the size of one task
 * and of all from here, so the figures agree with each other and with the table of routes.
 */
public final class Crowd {
  private static final double ALIKE_SHARE = 0.9;

  private final TaskMemory tasks;
  private final long maxHeapBytes;
  private final long eachBytes;

  public Crowd(Snapshot snapshot) {
    tasks = snapshot.taskMemory();
    maxHeapBytes = snapshot.jvm().maxHeapBytes();
    String holder = Culprits.holder(snapshot);
    long bytes = tasks.largestBytes();
    for (Route route : snapshot.routes()) {
      bytes = route.name().equals(holder) && route.heldBytes() > 0 ? route.heldBytes() : bytes;
    }
    eachBytes = bytes;
  }

  /** Returns what one of the heaviest holds, as collections have shown it. */
  public long eachBytes() {
    return eachBytes;
  }

  /** Returns what they wanted together, taking none to be larger than that. */
  public long wantedBytes() {
    return Math.min(tasks.wantedBytes(), tasks.tasks() * eachBytes);
  }

  /** Tells whether nearly all were as large as the heaviest. */
  public boolean areAlike() {
    return wantedBytes() >= ALIKE_SHARE * tasks.tasks() * eachBytes;
  }

  /** Returns what they wanted, over the heap that other data left them. One task is no crowd. */
  double shareOfRoom() {
    return tasks.tasks() < 2
        ? 0
        : (double) wantedBytes() / Math.max(1, maxHeapBytes - tasks.restBytes());
  }
}
