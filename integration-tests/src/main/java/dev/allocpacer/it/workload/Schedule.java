package dev.allocpacer.it.workload;

import java.util.concurrent.locks.LockSupport;

/** Keeps to times given by {@link System#nanoTime}. */
final class Schedule {
  static final long SECOND = 1_000_000_000L;

  private Schedule() {}

  static void sleepUntil(long dueNanos) {
    for (long wait; (wait = dueNanos - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(wait);
    }
  }
}
