package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.Beans;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.PerfCounters;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.MemoryPoolMXBean;

/** Serial and Parallel, which do nothing beside the application and so are always idle. */
final class StopTheWorldSensor implements HeapSensor {
  private final GarbageCollectorMXBean young;
  private final GarbageCollectorMXBean full;
  private final MemoryPoolMXBean eden = Beans.requiredPool("Eden");
  private final Generations generations = Generations.ofPausingCollector(PerfCounters.ofThisJvm());

  StopTheWorldSensor(String youngBean, String fullBean) {
    young = Beans.collector(youngBean);
    full = Beans.collector(fullBean);
  }

  @Override
  public void read(HeapReading into) {
    long fullBefore = into.fullCollections;
    into.youngCollections = young.getCollectionCount();
    into.fullCollections = full.getCollectionCount();
    into.oldCycles = into.fullCollections;
    into.youngPauseMillis = young.getCollectionTime();
    into.pauseMillis = into.youngPauseMillis + full.getCollectionTime();
    Beans.readHeap(into);
    generations.read(into);
    if (into.fullCollections != fullBefore) {
      into.survivorBytes += leftInEden(into);
    }
  }

  /** A full collection leaves in eden what the old generation has no room for. */
  private long leftInEden(HeapReading heap) {
    try {
      return Generations.canReadPools(heap)
          ? eden.getCollectionUsage().getUsed()
          : heap.edenBytes();
    } catch (InternalError | OutOfMemoryError heapIsFull) {
      return heap.edenBytes();
    }
  }
}
