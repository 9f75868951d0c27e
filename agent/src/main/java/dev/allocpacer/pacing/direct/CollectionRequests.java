package dev.allocpacer.pacing.direct;

import dev.allocpacer.gc.steering.GcSteering;

/** Passes the controller's wish for a collection to a thread that can wait for one. */
public final class CollectionRequests {
  private final GcSteering steering;

  private final Runnable wakeCleaner;
  private volatile boolean pending;

  public CollectionRequests(GcSteering steering, Runnable wakeCleaner) {
    this.wakeCleaner = wakeCleaner;
    this.steering = steering;
  }

  public void ask() {
    pending = true;
    wakeCleaner.run();
  }

  public boolean pending() {
    return pending;
  }

  /** Runs on the cleaner's thread, and returns when the collection has ended. */
  public void serve() {
    if (pending) {
      collect();
    }
  }

  /** Collects for any reason, which also serves a request that was made before. */
  public void collect() {
    boolean serves = pending;
    steering.collect();
    if (serves) {
      pending = false;
    }
  }
}
