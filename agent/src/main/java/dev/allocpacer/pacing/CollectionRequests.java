package dev.allocpacer.pacing;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.GcSteering;

/** Passes the controller's wish for a collection to a thread that can wait for one. */
final class CollectionRequests {
  final GcSteering steering;

  private final Runnable wakeCleaner;
  private volatile boolean pending;

  CollectionRequests(Collector collector, Runnable wakeCleaner) {
    this.wakeCleaner = wakeCleaner;
    steering = GcSteering.of(collector);
  }

  void ask() {
    pending = true;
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
    steering.collect();
    if (serves) {
      pending = false;
    }
  }
}
