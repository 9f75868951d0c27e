package dev.allocpacer.gc;

import java.util.List;

/** Steers by {@code System.gc()}, where that runs beside the application. */
final class ExplicitCollections implements GcSteering {
  private final boolean concurrent;

  ExplicitCollections(Collector collector) {
    concurrent =
        !VmFlags.isOn("DisableExplicitGC", false)
            && switch (collector) {
              case ZGC, ZGC_GENERATIONAL -> true;
              case G1, SHENANDOAH, SHENANDOAH_GENERATIONAL ->
                  VmFlags.isOn("ExplicitGCInvokesConcurrent", false);
              case SERIAL, PARALLEL, OTHER -> false;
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
    System.gc();
  }

  @Override
  public void restore() {}

  @Override
  public List<String> notes() {
    return List.of();
  }
}
