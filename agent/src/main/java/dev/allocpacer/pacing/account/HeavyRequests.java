package dev.allocpacer.pacing.account;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts a pool's threads that are in a heavy request of a route that may be shed. */
public final class HeavyRequests {
  private final AtomicInteger queued = new AtomicInteger();
  private final AtomicInteger running = new AtomicInteger();

  /** Takes 1 before a request's first line, and -1 when it starts or is refused. */
  public int addQueued(int step) {
    return queued.addAndGet(step);
  }

  public void addRunning(int step) {
    running.addAndGet(step);
  }

  public int running() {
    return running.get();
  }
}
