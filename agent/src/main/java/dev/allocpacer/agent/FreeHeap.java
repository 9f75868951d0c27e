package dev.allocpacer.agent;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the agent's own work from taking the last of the heap. Even a caught {@code
 * OutOfMemoryError} can end the JVM, or leave a class of the JDK unusable for good. Nothing here
 * allocates.
 */
final class FreeHeap {
  /** What one step of the start or one report has in flight, and a region to collect into. */
  private static final long STEP_BYTES = 3 << 20;

  /** Often enough to see the room that a stalling JVM has just after a collection. */
  private static final long POLL_NANOS = 5_000_000;

  private static final Runtime HEAP = Runtime.getRuntime();

  private FreeHeap() {}

  /** Garbage counts as used. */
  static long bytes() {
    return HEAP.maxMemory() - HEAP.totalMemory() + HEAP.freeMemory();
  }

  /** Returns whether there is room for a step, as soon as there is. */
  static boolean awaitRoom(Duration patience) {
    long start = System.nanoTime();
    while (bytes() < STEP_BYTES) {
      if (System.nanoTime() - start >= patience.toNanos()) {
        return false;
      }
      pause(POLL_NANOS);
    }
    return true;
  }

  /** An application that interrupts every thread must not make ours spin. */
  static void pause(long nanos) {
    Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }

  /** Links the calls above, which needs heap the first time. */
  static void prepare() {
    awaitRoom(Duration.ZERO);
    pause(Duration.ZERO.toNanos());
  }
}
