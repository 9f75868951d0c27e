package dev.allocpacer.gc.steering;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.VmFlags;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Steers by {@code System.gc()}, where that runs beside the application and keeps soft references.
 */
final class ExplicitCollections implements GcSteering {
  private final boolean concurrent;
  private final AtomicLong collections = new AtomicLong();

  ExplicitCollections(Collector collector) {
    concurrent = isHarmless(collector) && !VmFlags.isOn("DisableExplicitGC", false);
  }

  /** Shenandoah clears every soft reference when it is asked to collect, and the others pause. */
  private static boolean isHarmless(Collector collector) {
    return collector == Collector.ZGC || collector == Collector.ZGC_GENERATIONAL;
  }

  @Override
  public void apply(CollectorRequest request) {}

  @Override
  public boolean canCollect() {
    return concurrent;
  }

  @Override
  public void collect() {
    if (concurrent) {
      collections.incrementAndGet();
      System.gc();
    }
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
