package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.Beans;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.PerfCounters;
import java.lang.management.MemoryPoolMXBean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads the old generation and the survivors of a generational heap after each collection. */
public final class Generations {
  /** Reading a pool allocates, which could stall the controller with less of the heap free. */
  private static final int SAFE_FREE_DIVISOR = 64;

  private final LongSupplier oldUsed;
  private final LongSupplier survivorsUsed;
  private final @Nullable LongSupplier collectedEdenWords;
  private final long oldMaxBytes;
  private final Source source;
  private long collectionsRead = -1;

  enum Source {
    /** Counters, which can always be read. */
    COUNTERS,
    /** Pools of a collector that empties eden in a pause, so that a full heap is all old data. */
    POOLS_AFTER_PAUSE,
    /** Pools of a collector whose full heap may be mostly young garbage. */
    POOLS
  }

  /** Takes the old generation's maximum, or 0 if it may grow to the whole heap. */
  Generations(LongSupplier oldUsed, LongSupplier survivorsUsed, long oldMaxBytes, Source source) {
    this(oldUsed, survivorsUsed, null, oldMaxBytes, source);
  }

  private Generations(
      LongSupplier oldUsed,
      LongSupplier survivorsUsed,
      @Nullable LongSupplier collectedEdenWords,
      long oldMaxBytes,
      Source source) {
    this.collectedEdenWords = collectedEdenWords;
    this.oldUsed = oldUsed;
    this.survivorsUsed = survivorsUsed;
    this.oldMaxBytes = oldMaxBytes;
    this.source = source;
  }

  /** For Serial, Parallel and G1. */
  static Generations ofPausingCollector(PerfCounters counters) {
    MemoryPoolMXBean pool = Beans.requiredPool("Old", "Tenured");
    long maxBytes = Math.max(0, pool.getUsage().getMax());
    LongSupplier old = counters.number("sun.gc.generation.1.space.0.used");
    LongSupplier from = counters.number("sun.gc.generation.0.space.1.used");
    LongSupplier to = counters.number("sun.gc.generation.0.space.2.used");
    if (old != null && from != null && to != null) {
      return new Generations(
          old,
          () -> from.getAsLong() + to.getAsLong(),
          // The allocation buffers that were handed out between the last two collections.
          counters.number("sun.gc.tlab.alloc"),
          maxBytes,
          Source.COUNTERS);
    }
    MemoryPoolMXBean survivor = Beans.requiredPool("Survivor");
    return new Generations(used(pool), used(survivor), maxBytes, Source.POOLS_AFTER_PAUSE);
  }

  /** For ZGC and Shenandoah. Returns null if the heap has one generation. */
  static @Nullable Generations ofConcurrentCollector() {
    MemoryPoolMXBean pool = Beans.pool("Old");
    return pool == null ? null : new Generations(used(pool), () -> 0, 0, Source.POOLS);
  }

  private static LongSupplier used(MemoryPoolMXBean pool) {
    return () -> pool.getUsage().getUsed();
  }

  /** Tells whether the controller may allocate the few bytes that reading a pool takes. */
  public static boolean canReadPools(HeapReading heap) {
    return heap.freeBytes() >= heap.maxBytes / SAFE_FREE_DIVISOR;
  }

  /** Takes a reading whose counts and use are already those of this poll. */
  void read(HeapReading into) {
    if (into.collections() != collectionsRead && readNow(into)) {
      collectionsRead = into.collections();
    }
  }

  /** Reads whether or not a collection has ended. Returns false if a full heap prevented it. */
  boolean readNow(HeapReading into) {
    into.oldMaxBytes = oldMaxBytes > 0 ? oldMaxBytes : into.maxBytes;
    if (collectedEdenWords != null) {
      into.collectedEdenBytes =
          Math.min(into.maxBytes, collectedEdenWords.getAsLong() * Long.BYTES);
    }
    if ((source == Source.COUNTERS || canReadPools(into)) && readUse(into)) {
      return true;
    }
    if (source == Source.POOLS_AFTER_PAUSE) {
      into.oldUsedBytes = Math.min(into.oldMaxBytes, into.usedBytes);
      into.survivorBytes = 0;
    }
    return source == Source.POOLS_AFTER_PAUSE;
  }

  private boolean readUse(HeapReading into) {
    try {
      long survivorBytes = survivorsUsed.getAsLong();
      into.oldUsedBytes = oldUsed.getAsLong();
      into.survivorBytes = survivorBytes;
      return true;
    } catch (InternalError | OutOfMemoryError heapIsFull) {
      // A pool that cannot allocate its answer says "Memory Pool not found".
      return false;
    }
  }

  /** Returns the old generation's use at this moment, or -1 if reading it would allocate. */
  long oldBytesNow() {
    return source == Source.COUNTERS ? oldUsed.getAsLong() : -1;
  }
}
