package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.Beans;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import java.lang.management.GarbageCollectorMXBean;

/** ZGC with one generation. */
final class ZgcSensor implements HeapSensor {
  static final long PAGE_BYTES = 2 << 20;

  private final GarbageCollectorMXBean cycles = Beans.collector("ZGC Cycles");
  private final GarbageCollectorMXBean pauses = Beans.collector("ZGC Pauses");
  private final CycleTracker tracker = CycleTracker.forZgc();

  @Override
  public void read(HeapReading into) {
    into.cycles = cycles.getCollectionCount();
    into.phase = tracker.update(into.cycles, pauses.getCollectionCount());
    into.oldCycles = into.cycles;
    into.oldCycleRunning = into.phase != GcPhase.IDLE;
    into.pauseMillis = pauses.getCollectionTime();
    into.granuleBytes = PAGE_BYTES;
    Beans.readHeap(into);
  }
}
