package dev.allocpacer.rewrite;

import dev.allocpacer.gc.Collector;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the heap has room to retransform a class. If it runs out meanwhile, the JDK's
 * instrument library throws an exception that it failed to allocate, which crashes the JVM. Garbage
 * counts as used, since nobody knows before a collection.
 */
final class FreeHeap {
  /** Four of G1's smallest regions, or two of ZGC's pages: several times what a batch needs. */
  private static final long MIN_BYTES = 4 << 20;

  /** Several times what the JVM takes over a large class. The room must last this long. */
  private static final double WINDOW_SECONDS = 0.02;

  /** Where no room lasts that long, the best moment is when nearly the most of late is free. */
  private static final double NEARLY = 0.8;

  /** How long a burst of allocation, and the most that was free, take to be forgotten. */
  private static final double MEMORY_SECONDS = 1;

  /**
   * A stalling ZGC shows room only now and then, and in between delays allocations but fails none.
   */
  private static final long STALLING_NANOS = 10_000_000_000L;

  private static final long MIN_PAUSE_NANOS = 1_000_000;
  private static final long MAX_PAUSE_NANOS = 5_000_000;

  private final Collector collector;
  private final LongSupplier freeBytes;
  private final LongSupplier clock;
  private final long minBytes;

  private long someUntilNanos;
  private long lastNanos;
  private long lastBytes = -1;
  private double bytesPerSecond;
  private double mostBytes;
  private @Nullable LastReserve reserve;

  FreeHeap(Collector collector) {
    this(collector, Runtime.getRuntime().maxMemory(), FreeHeap::bytesNow, System::nanoTime);
  }

  FreeHeap(Collector collector, long maxBytes, LongSupplier freeBytes, LongSupplier clock) {
    this.collector = collector;
    this.freeBytes = freeBytes;
    this.clock = clock;
    // What a collector may call free and yet not give: a survivor space, a reserve, or fragments.
    long unusable =
        switch (collector) {
          case PARALLEL -> maxBytes / 8;
          case G1, ZGC, ZGC_GENERATIONAL -> maxBytes / 64;
          default -> maxBytes / 16;
        };
    minBytes = MIN_BYTES + unusable;
    someUntilNanos = clock.getAsLong();
  }

  /** Enough of a check while nobody else allocates. */
  static boolean hasRoomAtRest() {
    return bytesNow() >= MIN_BYTES;
  }

  private static long bytesNow() {
    Runtime heap = Runtime.getRuntime();
    return heap.maxMemory() - heap.totalMemory() + heap.freeMemory();
  }

  /** Tells whether there is room for work that may fail, since its error can be caught. */
  boolean hasSome() {
    long now = clock.getAsLong();
    if (freeBytes.getAsLong() >= minBytes) {
      boolean stalls = collector == Collector.ZGC || collector == Collector.ZGC_GENERATIONAL;
      someUntilNanos = now + (stalls ? STALLING_NANOS : 0);
      return true;
    }
    return now - someUntilNanos < 0;
  }

  /** Takes a reading. The answer is no unless a recent one shows how fast the heap is filling. */
  boolean hasRoom() {
    long bytes = freeBytes.getAsLong();
    long now = clock.getAsLong();
    double seconds = (now - lastNanos) / 1e9;
    boolean known = lastBytes >= 0 && seconds < MEMORY_SECONDS;
    double kept = known ? 1 - seconds / MEMORY_SECONDS : 0;
    // The heap is handed out in large pieces, so one piece in a short time is no high rate.
    double rate = known ? (lastBytes - bytes) / Math.max(seconds, MIN_PAUSE_NANOS / 1e9) : 0;
    bytesPerSecond = Math.max(rate, kept * bytesPerSecond);
    mostBytes = Math.max((double) bytes, kept * mostBytes);
    lastNanos = now;
    lastBytes = bytes;
    double wanted = Math.min(minBytes + bytesPerSecond * WINDOW_SECONDS, NEARLY * mostBytes);
    return known && bytes >= minBytes && bytes >= wanted;
  }

  /** Also keeps a reserve until {@link #endWork}, if that leaves room enough. */
  void awaitRoom() {
    // After a pause the room that a new reserve was made in would be gone, so it looks at once.
    for (long waited = 0; !hasRoom() || !(keepsReserve() || hasRoom()); ) {
      if (mostBytes < minBytes) {
        reserve = null;
      }
      long pause = Math.min(MIN_PAUSE_NANOS + waited / 64, MAX_PAUSE_NANOS);
      pause(pause);
      waited += pause;
    }
  }

  /** Returns false if it had to allocate one, since the last reading is then out of date. */
  private boolean keepsReserve() {
    if ((reserve != null && reserve.get() != null)
        || lastBytes < minBytes + 2 * LastReserve.BYTES) {
      return true;
    }
    try {
      reserve = new LastReserve(collector);
    } catch (OutOfMemoryError overtaken) {
      reserve = null;
    }
    return false;
  }

  void endWork() {
    reserve = null;
  }

  /** Parks, whether or not somebody has interrupted this thread. */
  static void pause(long nanos) {
    Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }
}
