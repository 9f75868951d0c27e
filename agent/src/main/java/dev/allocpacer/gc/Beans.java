package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks up management beans, without the platform's bean server. */
public final class Beans {
  private static final Runtime RUNTIME = Runtime.getRuntime();

  // Each look-up runs a stream over all of the JVM's beans.
  static final List<GarbageCollectorMXBean> COLLECTORS = List.copyOf(PlatformBeans.collectors());
  private static final List<MemoryPoolMXBean> POOLS = List.copyOf(PlatformBeans.pools());

  private Beans() {}

  /** Fills in the maximum and the use of the whole heap, and returns the committed bytes. */
  public static long readHeap(HeapReading into) {
    long committed;
    long unused;
    do {
      committed = RUNTIME.totalMemory();
      unused = RUNTIME.freeMemory();
    } while (committed != RUNTIME.totalMemory());
    into.usedBytes = Math.max(0, committed - unused);
    into.maxBytes = RUNTIME.maxMemory();
    return committed;
  }

  public static GarbageCollectorMXBean collector(String name) {
    return Objects.requireNonNull(optionalCollector(name), name);
  }

  public static @Nullable GarbageCollectorMXBean optionalCollector(String name) {
    for (GarbageCollectorMXBean bean : COLLECTORS) {
      if (bean.getName().equals(name)) {
        return bean;
      }
    }
    return null;
  }

  public static MemoryPoolMXBean requiredPool(String... words) {
    return Objects.requireNonNull(pool(words), words[0]);
  }

  /** Returns the first heap pool whose name holds one of the words. */
  public static @Nullable MemoryPoolMXBean pool(String... words) {
    for (MemoryPoolMXBean pool : POOLS) {
      for (String word : words) {
        if (pool.getType() == MemoryType.HEAP && pool.getName().contains(word)) {
          return pool;
        }
      }
    }
    return null;
  }
}
