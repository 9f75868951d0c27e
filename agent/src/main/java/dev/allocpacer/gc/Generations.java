package dev.allocpacer.gc;

import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import org.jspecify.annotations.Nullable;

/** Reads the pools of a generational heap after each collection. */
final class Generations {
  /** Reading a pool allocates, which could stall the controller with less of the heap free. */
  private static final int SAFE_FREE_DIVISOR = 64;

  private final @Nullable MemoryPoolMXBean old = Beans.pool("Old", "Tenured");
  private final @Nullable MemoryPoolMXBean survivor = Beans.pool("Survivor");
  private long collectionsRead = -1;

  boolean exist() {
    return old != null;
  }

  void read(HeapReading into) {
    if (old == null
        || into.collections() == collectionsRead
        || into.freeBytes() < into.maxBytes / SAFE_FREE_DIVISOR) {
      return;
    }
    collectionsRead = into.collections();
    MemoryUsage usage = old.getUsage();
    into.oldUsedBytes = usage.getUsed();
    into.oldMaxBytes = usage.getMax() > 0 ? usage.getMax() : into.maxBytes;
    into.survivorBytes = survivor == null ? 0 : survivor.getUsage().getUsed();
  }

  /** Returns the old generation's use after the last collection that took part of it. */
  long oldUsedWhenLastCollected() {
    return old == null ? 0 : old.getCollectionUsage().getUsed();
  }
}
