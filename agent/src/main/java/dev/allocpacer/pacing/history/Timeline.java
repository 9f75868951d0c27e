package dev.allocpacer.pacing.history;

import dev.allocpacer.snapshot.TimelinePoint;
import java.util.ArrayList;
import java.util.List;

/**
 * A bounded history. When it is full, neighbours merge and intervals become twice as wide. The last
 * interval is open, so that the latest events show however wide the intervals are.
 */
public final class Timeline {
  public static final int CAPACITY = 300;

  private static final long FIRST_INTERVAL_MILLIS = 100;

  // The columns. The first three describe an interval, and the others are running totals.
  static final int PEAK_USED = 0;
  static final int PEAK_LIVE = 1;
  static final int LEAST_KEPT = 2;
  static final int AT = 3;
  static final int ALLOCATED = 4;
  static final int ALLOWED = 5;
  static final int BOUNDED_MICROS = 6;
  static final int WAITED_NANOS = 7;
  static final int COLLECTIONS = 8;
  static final int TROUBLES = 9;
  static final int FULL_COLLECTIONS = 10;
  static final int PAUSED_MILLIS = 11;
  static final int UNSEEN_MILLIS = 12;
  static final int LARGE_ARRAYS = 13;
  static final int COLUMNS = 14;

  /** The first row only holds the totals from which the second counts. */
  private final long[] rows = new long[(CAPACITY + 1) * COLUMNS];

  private int count;
  private long intervalMillis = FIRST_INTERVAL_MILLIS;

  /**
   * Takes one tick, as a row. A tick after a gap begins an interval, so the gap keeps its place.
   */
  synchronized void add(long[] tick) {
    int last = (count - 1) * COLUMNS;
    if (count > 1 && isOpen(last, tick)) {
      merge(tick, 0, last);
      return;
    }
    if (count > CAPACITY) {
      halve();
    }
    System.arraycopy(tick, 0, rows, count++ * COLUMNS, COLUMNS);
  }

  private boolean isOpen(int row, long[] tick) {
    return change(rows, row + AT) < intervalMillis
        && tick[UNSEEN_MILLIS] - rows[row + UNSEEN_MILLIS] < intervalMillis;
  }

  private void merge(long[] later, int from, int into) {
    rows[into + PEAK_USED] = Math.max(rows[into + PEAK_USED], later[from + PEAK_USED]);
    rows[into + PEAK_LIVE] = Math.max(rows[into + PEAK_LIVE], later[from + PEAK_LIVE]);
    rows[into + LEAST_KEPT] = Math.min(rows[into + LEAST_KEPT], later[from + LEAST_KEPT]);
    System.arraycopy(later, from + AT, rows, into + AT, COLUMNS - AT);
  }

  private void halve() {
    count = CAPACITY / 2 + 1;
    for (int row = 1; row < count; row++) {
      System.arraycopy(rows, (2 * row - 1) * COLUMNS, rows, row * COLUMNS, COLUMNS);
      merge(rows, 2 * row * COLUMNS, row * COLUMNS);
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
      if (change(copy, row + AT) > 0) {
        points.add(point(copy, row));
      }
    }
    return points;
  }

  private static TimelinePoint point(long[] rows, int row) {
    long bounded = change(rows, row + BOUNDED_MICROS);
    return new TimelinePoint(
        rows[row + AT],
        rows[row + PEAK_USED],
        change(rows, row + ALLOCATED) * 1e3 / change(rows, row + AT),
        bounded == 0 ? null : Double.valueOf(change(rows, row + ALLOWED) * 1e6 / bounded),
        change(rows, row + WAITED_NANOS) / 1e6,
        change(rows, row + COLLECTIONS),
        change(rows, row + TROUBLES),
        change(rows, row + FULL_COLLECTIONS),
        change(rows, row + PAUSED_MILLIS),
        change(rows, row + UNSEEN_MILLIS),
        rows[row + LEAST_KEPT],
        rows[row + PEAK_LIVE] == 0 ? null : Long.valueOf(rows[row + PEAK_LIVE]),
        change(rows, row + LARGE_ARRAYS));
  }

  private static long change(long[] rows, int cell) {
    return rows[cell] - rows[cell - COLUMNS];
  }
}
