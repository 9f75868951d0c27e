package dev.allocpacer.pacing.account;

import dev.allocpacer.snapshot.LargeTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The heavy tasks that have held most. Tasks in flight are among them, since in an incident the
 * guilty ones may never end.
 */
public final class LargestTasks {
  private static final int KEPT = 10;

  private static final class Place {
    @Nullable TaskNotes notes;
    String name = "";
    long allocatedBytes;
    long heldBytes;
    long seenNanos;

    void copyFrom(Place other) {
      notes = other.notes;
      name = other.name;
      allocatedBytes = other.allocatedBytes;
      heldBytes = other.heldBytes;
      seenNanos = other.seenNanos;
    }
  }

  private final Place[] places = newPlaces();

  private static Place[] newPlaces() {
    Place[] empty = new Place[KEPT];
    Arrays.setAll(empty, index -> new Place());
    return empty;
  }

  /** Takes a task's figures so far, or its last. It allocates nothing. */
  @SuppressWarnings("ReferenceEquality") // A task is known by its notes.
  public synchronized void update(
      TaskNotes task, String name, long allocatedBytes, long heldBytes) {
    Place chosen = places[0];
    for (Place place : places) {
      if (place.notes == task || (chosen.notes != task && place.heldBytes < chosen.heldBytes)) {
        chosen = place;
      }
    }
    if (chosen.notes == task || heldBytes > chosen.heldBytes) {
      chosen.notes = task;
      chosen.name = name;
      chosen.allocatedBytes = allocatedBytes;
      chosen.heldBytes = heldBytes;
      chosen.seenNanos = System.nanoTime();
    }
  }

  /** Returns them, the largest first. */
  public List<LargeTask> view() {
    // Allocated outside the lock, which the controller must never find held by a stalled thread.
    Place[] copies = newPlaces();
    synchronized (this) {
      for (int i = 0; i < KEPT; i++) {
        copies[i].copyFrom(places[i]);
      }
    }
    List<LargeTask> rows = new ArrayList<>();
    for (Place place : copies) {
      TaskNotes notes = place.notes;
      if (notes != null) {
        rows.add(
            new LargeTask(
                place.name,
                notes.startEpochMillis(),
                (place.seenNanos - notes.startNanos()) / 1e6,
                place.allocatedBytes,
                place.heldBytes,
                notes.waitedNanos() / 1e6,
                notes.site(),
                notes.traceId()));
      }
    }
    rows.sort(Comparator.comparingLong(row -> -row.heldBytes()));
    return rows;
  }
}
