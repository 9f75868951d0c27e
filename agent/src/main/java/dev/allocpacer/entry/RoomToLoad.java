package dev.allocpacer.entry;

import java.util.concurrent.locks.LockSupport;

/**
 * Decides whether the heap can take the agent, before any of it is loaded. It only watches the free
 * heap: a trial allocation that failed would end a JVM with {@code -XX:+ExitOnOutOfMemoryError}.
 */
final class RoomToLoad {
  /** What the agent keeps and has in flight, and a few of G1's regions to collect into. */
  static final long AGENT_BYTES = 10 << 20;

  /** For a load that only passes a request on to the agent that runs. */
  static final long REQUEST_BYTES = 2 << 20;

  /** An attach follows a moment of room. In a stalling ZGC the next can be seconds away. */
  static final long LONG_WATCH_NANOS = 15_000_000_000L;

  /** The wait of any other load, which is long enough for a pause to end. */
  static final long WATCH_NANOS = 1_500_000_000;

  /** Heavy allocators take milliseconds to use up what a collection has freed. */
  private static final long POLL_NANOS = 1_000_000;

  /** Regions grow with the heap, and G1 has about 2,048. This is four of them. */
  private static final int HEAP_PER_MARGIN = 512;

  private RoomToLoad() {}

  /** Returns what must be free for a load that needs this much in a small heap. */
  static long neededBytes(long bytes) {
    return bytes + Runtime.getRuntime().maxMemory() / HEAP_PER_MARGIN;
  }

  /** Returns the most that was free, as soon as that is enough. Garbage counts as used. */
  static long await(long neededBytes, long watchNanos) {
    long start = System.nanoTime();
    long most = freeBytes();
    while (most < neededBytes && System.nanoTime() - start < watchNanos) {
      LockSupport.parkNanos(POLL_NANOS);
      most = Math.max(most, freeBytes());
    }
    return most;
  }

  static long freeBytes() {
    Runtime heap = Runtime.getRuntime();
    return heap.maxMemory() - heap.totalMemory() + heap.freeMemory();
  }
}
