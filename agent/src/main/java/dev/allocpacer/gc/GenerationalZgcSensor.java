package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;

/** ZGC with two generations, whose minor cycles run during its major ones. */
final class GenerationalZgcSensor implements HeapSensor {
  private final GarbageCollectorMXBean minorCycles = Beans.collector("ZGC Minor Cycles");
  private final GarbageCollectorMXBean minorPauses = Beans.collector("ZGC Minor Pauses");
  private final GarbageCollectorMXBean majorCycles = Beans.collector("ZGC Major Cycles");
  private final GarbageCollectorMXBean majorPauses = Beans.collector("ZGC Major Pauses");
  private final CycleTracker minor = CycleTracker.forZgc();

  /** A major cycle collects the young generation and then the old one. */
  private final CycleTracker major =
      new CycleTracker(GcPhase.MARK, GcPhase.MARK, GcPhase.MARK, GcPhase.MARK, GcPhase.EVACUATION);

  private final Generations generations = new Generations();

  @Override
  public void read(HeapReading into) {
    into.youngCollections = minorCycles.getCollectionCount();
    into.oldCycles = majorCycles.getCollectionCount();
    into.cycles = into.youngCollections + into.oldCycles;
    GcPhase young = minor.update(into.youngCollections, minorPauses.getCollectionCount());
    GcPhase old = major.update(into.oldCycles, majorPauses.getCollectionCount());
    into.phase = young == GcPhase.IDLE ? old : young;
    into.oldCycleRunning = old != GcPhase.IDLE;
    into.pauseMillis = minorPauses.getCollectionTime() + majorPauses.getCollectionTime();
    into.granuleBytes = ZgcSensor.PAGE_BYTES;
    Beans.readHeap(into);
    generations.read(into);
  }
}
