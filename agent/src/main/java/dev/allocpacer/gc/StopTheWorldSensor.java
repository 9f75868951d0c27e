package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;

/** Serial and Parallel, which do nothing beside the application and so are always idle. */
final class StopTheWorldSensor implements HeapSensor {
  private final GarbageCollectorMXBean young;
  private final GarbageCollectorMXBean full;
  private final Generations generations = Generations.ofPausingCollector(PerfCounters.ofThisJvm());

  StopTheWorldSensor(String youngBean, String fullBean) {
    young = Beans.collector(youngBean);
    full = Beans.collector(fullBean);
  }

  @Override
  public void read(HeapReading into) {
    into.youngCollections = young.getCollectionCount();
    into.fullCollections = full.getCollectionCount();
    into.oldCycles = into.fullCollections;
    into.youngPauseMillis = young.getCollectionTime();
    into.pauseMillis = into.youngPauseMillis + full.getCollectionTime();
    Beans.readHeap(into);
    generations.read(into);
  }
}
