package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts G1's remark and cleanup pauses. Java 17 has no bean for them, but its performance
 * counters, the ones that {@code jstat} shows, have the same two figures.
 */
record MarkingPauses(LongSupplier count, LongSupplier millis) {
  private static final String COUNTER = "sun.gc.collector.2.";

  // The counters' memory: a prologue, then entries that each begin with their length.
  private static final int FIRST_ENTRY = 24;
  private static final int ENTRY_COUNT = 28;
  private static final int NAME_OFFSET = 4;
  private static final int DATA_OFFSET = 16;

  /** Returns null if this JVM tells neither way, as 17 with {@code -XX:-UsePerfData}. */
  static @Nullable MarkingPauses find() {
    GarbageCollectorMXBean bean = Beans.optionalCollector("G1 Concurrent GC");
    if (bean != null) {
      return new MarkingPauses(bean::getCollectionCount, bean::getCollectionTime);
    }
    try {
      Class<?> type = Class.forName("jdk.internal.perf.Perf");
      Object perf = type.getMethod("getPerf").invoke(null);
      Object memory = type.getMethod("attach", int.class, String.class).invoke(perf, 0, "r");
      ByteBuffer counters = ((ByteBuffer) memory).order(ByteOrder.nativeOrder());
      int count = offsetOf(counters, COUNTER + "invocations");
      int ticks = offsetOf(counters, COUNTER + "time");
      long ticksPerMilli = (Long) type.getMethod("highResFrequency").invoke(perf) / 1000;
      return new MarkingPauses(
          () -> counters.getLong(count), () -> counters.getLong(ticks) / ticksPerMilli);
    } catch (ReflectiveOperationException | RuntimeException unavailable) {
      return null;
    }
  }

  private static int offsetOf(ByteBuffer counters, String name) throws NoSuchFieldException {
    ByteBuffer wanted = StandardCharsets.US_ASCII.encode(name + '\0');
    int entry = counters.getInt(FIRST_ENTRY);
    for (int left = counters.getInt(ENTRY_COUNT); left > 0; left--) {
      int nameAt = entry + counters.getInt(entry + NAME_OFFSET);
      if (counters.slice(nameAt, wanted.remaining()).equals(wanted)) {
        return entry + counters.getInt(entry + DATA_OFFSET);
      }
      entry += counters.getInt(entry);
    }
    throw new NoSuchFieldException(name);
  }
}
