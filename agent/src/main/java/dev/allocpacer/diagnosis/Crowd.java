package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.LargeTask;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TaskMemory;
import java.util.List;

/**
 * What the heavy tasks needed together at the worst moment. Every output takes the size of one task
 * and of all from here, so the figures agree with each other and with the table of routes.
 */
public final class Crowd {
  private static final double ALIKE_SHARE = 0.9;

  /** No collector keeps up once live data takes more than this share of the room. */
  private static final double TIGHT_SHARE = 0.75;

  /** Tasks that queued for less than this share of their time ran as they would have alone. */
  private static final double KEPT_APART_SHARE = 0.3;

  /** Tasks that want less than this share of the heap are not what has filled it. */
  private static final double MIN_HEAP_SHARE = 0.25;

  private final TaskMemory tasks;
  private final List<LargeTask> largest;
  private final double queuedMillis;
  private final long maxHeapBytes;
  private final long eachBytes;

  public Crowd(Snapshot snapshot) {
    tasks = snapshot.taskMemory();
    largest = snapshot.largestTasks();
    queuedMillis = snapshot.pacing().millisFor("turn");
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

  /**
   * Tells whether they would have exceeded the room at their largest, and been tight as usual. That
   * is a projection, so it does not stand against what the largest tasks really did.
   */
  boolean couldNotFit() {
    long mostBytes =
        Math.min(tasks.wantedBytes(), tasks.tasks() * Math.max(eachBytes, tasks.largestBytes()));
    long seenBytes = 0;
    double millis = 0;
    for (int i = 0; i < tasks.tasks() && !largest.isEmpty(); i++) {
      seenBytes += largest.get(Math.min(i, largest.size() - 1)).heldBytes();
      millis += i < largest.size() ? largest.get(i).millis() : 0;
    }
    mostBytes = largest.isEmpty() ? mostBytes : Math.min(mostBytes, seenBytes);
    // Tasks that were hardly kept apart did fit, as when a pool of connections bounds them.
    boolean keptApart = queuedMillis >= KEPT_APART_SHARE * millis;
    return keptApart
        && shareOfRoom() >= TIGHT_SHARE
        && mostBytes + tasks.restBytes() >= maxHeapBytes;
  }

  /**
   * Returns what they wanted, over the heap that other data left them. It is 0 for what is no
   * crowd.
   */
  double shareOfRoom() {
    return tasks.tasks() < 2 || wantedBytes() < MIN_HEAP_SHARE * maxHeapBytes
        ? 0
        : (double) wantedBytes() / Math.max(1, maxHeapBytes - tasks.restBytes());
  }
}
