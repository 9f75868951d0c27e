package dev.allocpacer.forecast;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.snapshot.Forecast;
import java.util.List;

/**
 * What young collections promote and cost, and when the old generation will be full, for the
 * report.
 */
final class GenerationForecast {
  /** Copying is taken to be this much dearer during marking, until that has been measured. */
  private static final double MARKING_COPY_FACTOR = 1.1;

  private static final double MB = 1 << 20;

  private final PromotionStatistics statistics = new PromotionStatistics();
  private final Quantity allocationRate = new Quantity("Allocation rate", "bytes/s");
  private final Quantity survival = new Quantity("Survival ratio", "ratio");
  private final Quantity copyCost = new Quantity("Copy cost", "ms/MB");
  private final Quantity markingCopyCost =
      new Quantity("Copy cost during marking", "ms/MB", copyCost, MARKING_COPY_FACTOR);
  private final Quantity youngPause = new Quantity("Young pause", "ms");
  private final Quantity mixedPause = new Quantity("Mixed pause", "ms", youngPause, 1);
  private final Quantity remarkPause = new Quantity("Remark pause", "ms");
  private final Quantity cleanupPause = new Quantity("Cleanup pause", "ms");
  private final Score consumption = new Score("Old generation's consumption", "bytes/s");
  private final Score untilFull = new Score("Time until the old generation is full", "ms");
  private final Score oldDuration = new Score("Old cycle duration", "ms");
  private final Score oldPeriod = new Score("Time between old cycles", "ms");
  private final Score youngDuration = new Score("Young collection, running average", "ms");

  /** The reading at the end of the last collection. */
  private final HeapReading last = new HeapReading();

  private long allocatedAtLast;
  private boolean oldRunning;
  private long oldStartNanos;
  private long oldUsedAtStart;
  private long oldEndNanos;
  private long remarkMillis;
  private long cleanupMillis;

  /** Takes a reading, and the running total of allocation at that moment. */
  void update(HeapReading heap, long allocatedBytes) {
    boolean first = last.oldMaxBytes == 0;
    if (first) {
      oldEndNanos = heap.nowNanos;
    } else if (heap.oldCycles != last.oldCycles) {
      oldCycleEnded(heap);
    } else if (heap.youngCollections != last.youngCollections) {
      youngCollectionEnded(heap, allocatedBytes - allocatedAtLast);
    }
    if (heap.oldCycleRunning && !oldRunning) {
      oldStartNanos = heap.nowNanos;
      oldUsedAtStart = heap.oldUsedBytes;
    }
    oldRunning = heap.oldCycleRunning;
    if (first
        || heap.oldCycles != last.oldCycles
        || heap.youngCollections != last.youngCollections) {
      last.copyFrom(heap);
      allocatedAtLast = allocatedBytes;
    }
  }

  private void youngCollectionEnded(HeapReading heap, long countedBytes) {
    double collections = (double) (heap.youngCollections - last.youngCollections);
    double seconds = Math.max(1e-6, (heap.nowNanos - last.nowNanos) / 1e9);
    double pauseMillis = (heap.youngPauseMillis - last.youngPauseMillis) / collections;
    double allocated = Promotion.allocatedBytes(heap, countedBytes, collections);
    allocationRate.add(allocated / seconds);
    if (heap.mixedCollections != last.mixedCollections) {
      mixedPause.add(pauseMillis);
      return;
    }
    // The pools are read only after collections, so growth beyond what the young generation held
    // at most is the part that was allocated straight into the old one.
    double grown = Math.max(0, heap.oldUsedBytes - last.oldUsedBytes);
    double promoted = Math.min(grown, allocated + last.survivorBytes);
    survival.add(Math.min(1, grown / allocated));
    if (heap.youngPauseMillis > 0) {
      youngPause.add(pauseMillis);
      double copiedMb = Math.max(1, (promoted / collections + heap.survivorBytes) / MB);
      (oldRunning ? markingCopyCost : copyCost).add(pauseMillis / copiedMb);
    }
    if (statistics.valid()) {
      consumption.record(statistics.consumptionRate(), grown / seconds);
      scoreTimeUntilFull(grown / seconds);
      if (heap.youngPauseMillis > 0) {
        youngDuration.record(1e3 * statistics.youngDurationSeconds(), pauseMillis);
      }
    }
    statistics.youngCollection(
        seconds / collections,
        pauseMillis / 1e3,
        promoted / collections,
        (grown - promoted) / collections);
    youngDuration.expect(1e3 * statistics.youngDurationSeconds());
    consumption.expect(statistics.consumptionRate());
    untilFull.expect(1e3 * secondsUntilFull(heap));
  }

  /** The old generation is seldom left to fill, so the outcome is by the rate that followed. */
  private void scoreTimeUntilFull(double actualBytesPerSecond) {
    if (actualBytesPerSecond > 0 && statistics.consumptionRate() > 0) {
      untilFull.record(
          1e3 * secondsUntilFull(last), 1e3 * oldFreeBytes(last) / actualBytesPerSecond);
    }
  }

  private void oldCycleEnded(HeapReading heap) {
    if (heap.cycles != last.cycles && heap.youngPauseMillis > 0) {
      remarkPause.add((double) (heap.remarkMillis - remarkMillis));
      cleanupPause.add((double) (heap.cleanupMillis - cleanupMillis));
    }
    remarkMillis = heap.remarkMillis;
    cleanupMillis = heap.cleanupMillis;
    double seconds =
        oldRunning
            ? (heap.nowNanos - oldStartNanos) / 1e9
            : (heap.pauseMillis - last.pauseMillis) / 1e3;
    long usedAtStart = oldRunning ? oldUsedAtStart : last.oldUsedBytes;
    if (statistics.valid()) {
      oldDuration.record(1e3 * statistics.oldCycleSeconds(usedAtStart), 1e3 * seconds);
      oldPeriod.record(1e3 * statistics.oldPeriodSeconds(), (heap.nowNanos - oldEndNanos) / 1e6);
    }
    statistics.oldCycle((heap.nowNanos - oldEndNanos) / 1e9, seconds, usedAtStart);
    oldDuration.expect(1e3 * statistics.oldCycleSeconds(usedAtStart));
    oldPeriod.expect(1e3 * statistics.oldPeriodSeconds());
    oldEndNanos = heap.nowNanos;
    oldRunning = false;
  }

  private double secondsUntilFull(HeapReading heap) {
    return statistics.secondsUntilFull(oldFreeBytes(heap));
  }

  private static long oldFreeBytes(HeapReading heap) {
    return Math.max(0, heap.oldMaxBytes - heap.reserveBytes - heap.oldUsedBytes);
  }

  void addTo(List<Forecast> rows) {
    consumption.addTo(rows);
    untilFull.addTo(rows);
    oldDuration.addTo(rows);
    oldPeriod.addTo(rows);
    youngDuration.addTo(rows);
    for (Quantity each :
        List.of(
            allocationRate,
            survival,
            copyCost,
            markingCopyCost,
            youngPause,
            mixedPause,
            remarkPause,
            cleanupPause)) {
      each.addTo(rows);
    }
  }
}
