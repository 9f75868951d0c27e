package dev.allocpacer.forecast;

import dev.allocpacer.gc.HeapReading;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Carries readings from the controller to one other thread at a time, without a lock. When it is
 * full it drops them. Readings hold running totals, so the next one covers what was dropped.
 */
final class PendingReadings {
  private static final int CAPACITY = 64;

  private final HeapReading[] readings = new HeapReading[CAPACITY];
  private final long[] allocatedBytes = new long[CAPACITY];
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong read = new AtomicLong();

  PendingReadings() {
    Arrays.setAll(readings, index -> new HeapReading());
  }

  void add(HeapReading heap, long allocated) {
    if (written.get() - read.get() < CAPACITY) {
      int slot = (int) (written.get() % CAPACITY);
      readings[slot].copyFrom(heap);
      allocatedBytes[slot] = allocated;
      written.incrementAndGet();
    }
  }

  void drainTo(GenerationForecast forecast) {
    for (; read.get() < written.get(); read.incrementAndGet()) {
      int slot = (int) (read.get() % CAPACITY);
      forecast.update(readings[slot], allocatedBytes[slot]);
    }
  }
}
