package dev.allocpacer.it.workload;

import java.util.concurrent.locks.LockSupport;

/** Keeps to times given by {@link System#nanoTime}. */
public final class Schedule {
  public static final long SECOND = 1_000_000_000L;

  private Schedule() {}

  public static void sleepUntil(long dueNanos) {
    for (long wait; (wait = dueNanos - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(wait);
    }
  }
}
