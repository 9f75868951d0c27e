package dev.allocpacer.pacing.history;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.snapshot.TimelinePoint;
import java.util.ArrayList;
import java.util.List;

/** A bounded history. When it is full, neighbours merge and intervals become twice as wide. */
public final class Timeline {
  public static final int CAPACITY = 300;
  private static final long FIRST_INTERVAL_MILLIS = 100;

  // The columns. All but the first two are running totals, so merging only drops every other row.
  private static final int AT = 0;
  private static final int PEAK_USED = 1;
  private static final int ALLOCATED = 2;
  private static final int ALLOWED = 3;
  private static final int BOUNDED_MICROS = 4;
  private static final int WAITED_NANOS = 5;
  private static final int COLLECTIONS = 6;
  private static final int TROUBLES = 7;
  private static final int COLUMNS = 8;

  private final long[] rows = new long[(CAPACITY + 1) * COLUMNS];
  private int count;
  private long intervalMillis = FIRST_INTERVAL_MILLIS;
  private long dueMillis;
  private long peakUsedBytes;
  private long allowedBytes;
  private long boundedMicros;

  /** Folds in a tick, and returns whether it ends an interval. Only the controller calls it. */
  public boolean tick(long atMillis, double seconds, HeapReading heap, Allowance allowance) {
    peakUsedBytes = Math.max(peakUsedBytes, heap.usedBytes);
    if (allowance.bounded()) {
      allowedBytes += (long) (allowance.bytesPerSecond * seconds);
      boundedMicros += (long) (seconds * 1e6);
    }
    return atMillis >= dueMillis;
  }

  /** Ends an interval, with the running totals. */
  public synchronized void add(
      long atMillis, long allocatedBytes, long waitedNanos, long collections, long troubles) {
    if (count > CAPACITY) {
      halve();
    }
    int row = count++ * COLUMNS;
    rows[row + AT] = atMillis;
    rows[row + PEAK_USED] = peakUsedBytes;
    rows[row + ALLOCATED] = allocatedBytes;
    rows[row + ALLOWED] = allowedBytes;
    rows[row + BOUNDED_MICROS] = boundedMicros;
    rows[row + WAITED_NANOS] = waitedNanos;
    rows[row + COLLECTIONS] = collections;
    rows[row + TROUBLES] = troubles;
    peakUsedBytes = 0;
    dueMillis = atMillis + intervalMillis;
  }

  private void halve() {
    count = CAPACITY / 2 + 1;
    for (int row = 1; row < count; row++) {
      int from = 2 * row * COLUMNS;
      long peak = Math.max(rows[from + PEAK_USED], rows[from - COLUMNS + PEAK_USED]);
      System.arraycopy(rows, from, rows, row * COLUMNS, COLUMNS);
      rows[row * COLUMNS + PEAK_USED] = peak;
    }
    intervalMillis *= 2;
  }

  public List<TimelinePoint> view() {
    // Allocated outside the lock, which the controller must never find held by a stalled thread.
    long[] copy = new long[rows.length];
    int copied;
    synchronized (this) {
      copied = count;
      System.arraycopy(rows, 0, copy, 0, rows.length);
    }
    List<TimelinePoint> points = new ArrayList<>();
    for (int row = COLUMNS; row < copied * COLUMNS; row += COLUMNS) {
      long bounded = change(copy, row + BOUNDED_MICROS);
      points.add(
          new TimelinePoint(
              copy[row + AT],
              copy[row + PEAK_USED],
              change(copy, row + ALLOCATED) * 1e3 / Math.max(1, change(copy, row + AT)),
              bounded == 0 ? null : Double.valueOf(change(copy, row + ALLOWED) * 1e6 / bounded),
              change(copy, row + WAITED_NANOS) / 1e6,
              change(copy, row + COLLECTIONS),
              change(copy, row + TROUBLES)));
    }
    return points;
  }

  private static long change(long[] rows, int cell) {
    return rows[cell] - rows[cell - COLUMNS];
  }
}
