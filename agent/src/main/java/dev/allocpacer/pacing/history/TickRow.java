package dev.allocpacer.pacing.history;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;

/**
 * Turns each of the controller's decisions into a row for the {@link Timeline}, reusing one array.
 */
final class TickRow {
  /** A shorter time between two looks is no gap, whatever filled it. */
  private static final long MIN_GAP_MILLIS = 300;

  /** Even in an idle JVM the controller decides more often than this. */
  private static final long MAX_SILENCE_MILLIS = 3000;

  private final long[] row = new long[Timeline.COLUMNS];
  private long wholeCollections;
  private long humongousBytes;

  long[] row() {
    return row;
  }

  /** Call it first, while the row still holds the tick before. */
  void readHeap(long atMillis, double seconds, HeapReading heap, Demand demand) {
    long millis = (long) (seconds * 1e3);
    long pausedMillis = heap.pauseMillis - row[Timeline.PAUSED_MILLIS];
    if (millis > MAX_SILENCE_MILLIS || (millis > MIN_GAP_MILLIS && 2 * pausedMillis > millis)) {
      row[Timeline.UNSEEN_MILLIS] += millis;
    }
    // G1 has freed what a marking found only when the mixed collections after it are over.
    boolean swept = heap.oldCycles != wholeCollections && !heap.mixedPending;
    wholeCollections = swept ? heap.oldCycles : wholeCollections;
    long humongousBefore = heap.collections() == row[Timeline.COLLECTIONS] ? humongousBytes : 0;
    humongousBytes = Math.max(humongousBefore, heap.largeArrayBytes);
    row[Timeline.LARGE_ARRAYS] += humongousBytes - humongousBefore;
    row[Timeline.AT] = atMillis;
    row[Timeline.PEAK_USED] = heap.usedBytes;
    row[Timeline.LEAST_KEPT] = Math.min(heap.usedBytes, (long) demand.unheldBytes);
    row[Timeline.PEAK_LIVE] = swept ? row[Timeline.LEAST_KEPT] : 0;
    row[Timeline.COLLECTIONS] = heap.collections();
    row[Timeline.TROUBLES] = demand.troubles;
    row[Timeline.FULL_COLLECTIONS] = heap.fullCollections;
    row[Timeline.PAUSED_MILLIS] = heap.pauseMillis;
  }

  /** Takes the running totals of allocation and waiting. */
  void readPacing(double seconds, Allowance allowance, long allocatedBytes, long waitedNanos) {
    if (allowance.bounded()) {
      row[Timeline.ALLOWED] += (long) (allowance.bytesPerSecond * seconds);
      row[Timeline.BOUNDED_MICROS] += (long) (seconds * 1e6);
    }
    row[Timeline.ALLOCATED] = allocatedBytes;
    row[Timeline.WAITED_NANOS] = waitedNanos;
  }
}
