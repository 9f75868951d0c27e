package dev.allocpacer.pacing;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.VmFlags;

/** Passes the controller's wish for a collection to a thread that can wait for one. */
final class CollectionRequests {
  /** Whether {@code System.gc()} runs beside the application. Otherwise it is never called. */
  final boolean concurrent;

  private final Runnable wakeCleaner;
  private volatile boolean pending;

  CollectionRequests(Collector collector, Runnable wakeCleaner) {
    this.wakeCleaner = wakeCleaner;
    concurrent =
        !VmFlags.isOn("DisableExplicitGC", false)
            && switch (collector) {
              case ZGC, ZGC_GENERATIONAL -> true;
              case G1, SHENANDOAH, SHENANDOAH_GENERATIONAL ->
                  VmFlags.isOn("ExplicitGCInvokesConcurrent", false);
              case SERIAL, PARALLEL, OTHER -> false;
            };
  }

  void ask() {
    pending = concurrent;
    wakeCleaner.run();
  }

  boolean pending() {
    return pending;
  }

  /** Runs on the cleaner's thread, and returns when the collection has ended. */
  void serve() {
    if (pending) {
      collect();
    }
  }

  /** Collects for any reason, which also serves a request that was made before. */
  void collect() {
    boolean serves = pending;
    System.gc();
    if (serves) {
      pending = false;
    }
  }
}
