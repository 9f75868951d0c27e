package dev.allocpacer.gc;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Steers by {@code System.gc()}, where that runs beside the application. */
final class ExplicitCollections implements GcSteering {
  private final boolean concurrent;
  private final AtomicLong collections = new AtomicLong();

  ExplicitCollections(Collector collector) {
    concurrent =
        !VmFlags.isOn("DisableExplicitGC", false)
            && switch (collector) {
              case ZGC, ZGC_GENERATIONAL -> true;
              case SHENANDOAH, SHENANDOAH_GENERATIONAL ->
                  VmFlags.isOn("ExplicitGCInvokesConcurrent", false);
              case G1, SERIAL, PARALLEL, OTHER -> false;
            };
  }

  @Override
  public void apply(CollectorRequest request) {}

  @Override
  public boolean canCollect() {
    return concurrent;
  }

  @Override
  public void collect() {
    collections.incrementAndGet();
    System.gc();
  }

  @Override
  public void restore() {}

  @Override
  public List<String> notes() {
    long times = collections.get();
    return times == 0
        ? List.of()
        : List.of(
            "The agent asked for a concurrent collection by System.gc(), "
                + (times == 1 ? "once" : times + " times")
                + "; steer-gc=false forbids it.");
  }
}
