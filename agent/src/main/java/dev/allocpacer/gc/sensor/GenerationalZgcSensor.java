package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.Beans;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import java.lang.management.GarbageCollectorMXBean;
import java.util.Objects;

/** ZGC with two generations, whose minor cycles run during its major ones. */
final class GenerationalZgcSensor implements HeapSensor {
  private final GarbageCollectorMXBean minorCycles = Beans.collector("ZGC Minor Cycles");
  private final GarbageCollectorMXBean minorPauses = Beans.collector("ZGC Minor Pauses");
  private final GarbageCollectorMXBean majorCycles = Beans.collector("ZGC Major Cycles");
  private final GarbageCollectorMXBean majorPauses = Beans.collector("ZGC Major Pauses");
  private final CycleTracker minor = CycleTracker.forZgc();

  /**
   * A major cycle collects the young generation and then the old one. After a stall or a request it
   * collects the young one twice, and the minor bean counts its pauses during a minor cycle.
   */
  private final CycleTracker major =
      new CycleTracker(GcPhase.MARK, GcPhase.MARK, GcPhase.MARK, GcPhase.MARK, GcPhase.EVACUATION);

  private final Generations generations =
      Objects.requireNonNull(Generations.ofConcurrentCollector());

  @Override
  public void read(HeapReading into) {
    into.youngCollections = minorCycles.getCollectionCount();
    into.oldCycles = majorCycles.getCollectionCount();
    into.cycles = into.youngCollections + into.oldCycles;
    long nowNanos = System.nanoTime();
    GcPhase young =
        minor.update(
            into.youngCollections,
            minorPauses.getCollectionCount(),
            minorCycles.getCollectionTime(),
            nowNanos);
    GcPhase old =
        major.update(
            into.oldCycles,
            majorPauses.getCollectionCount(),
            majorCycles.getCollectionTime(),
            nowNanos);
    into.phase = young == GcPhase.IDLE ? old : young;
    into.oldCycleRunning = old != GcPhase.IDLE;
    into.pauseMillis = minorPauses.getCollectionTime() + majorPauses.getCollectionTime();
    into.granuleBytes = ZgcSensor.PAGE_BYTES;
    Beans.readHeap(into);
    generations.read(into);
  }
}
