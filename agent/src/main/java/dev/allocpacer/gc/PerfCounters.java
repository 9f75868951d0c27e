package dev.allocpacer.gc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's performance counters, the ones that {@code jstat} shows. Unlike a memory pool's bean,
 * a counter is read without allocating, and so also in a full heap.
 */
public final class PerfCounters {
  // The counters' memory: a prologue, then entries that each begin with their length.
  private static final int FIRST_ENTRY = 24;
  private static final int ENTRY_COUNT = 28;
  private static final int NAME_OFFSET = 4;
  private static final int DATA_OFFSET = 16;
  private static final int ABSENT = -1;

  private final ByteBuffer memory;

  /** Takes the counters' memory, which is empty where there are none. */
  PerfCounters(ByteBuffer memory) {
    this.memory = memory.order(ByteOrder.nativeOrder());
  }

  /** Has no counters with {@code -XX:-UsePerfData}, or unless their package was opened to us. */
  public static PerfCounters ofThisJvm() {
    try {
      Class<?> type = Class.forName("jdk.internal.perf.Perf");
      Object perf = type.getMethod("getPerf").invoke(null);
      Object memory;
      try {
        memory = type.getMethod("attach", int.class).invoke(perf, 0);
      } catch (NoSuchMethodException java17) {
        memory = type.getMethod("attach", int.class, String.class).invoke(perf, 0, "r");
      }
      return new PerfCounters((ByteBuffer) memory);
    } catch (ReflectiveOperationException | RuntimeException unavailable) {
      return new PerfCounters(ByteBuffer.allocate(0));
    }
  }

  public @Nullable LongSupplier number(String name) {
    int offset = offsetOf(name);
    return offset == ABSENT ? null : new Counter(memory, offset);
  }

  /** Returns a test of whether a text counter now begins with one of the prefixes. */
  public BooleanSupplier startsWith(String name, String... prefixes) {
    return new Prefixes(memory, offsetOf(name), prefixes);
  }

  private int offsetOf(String name) {
    if (memory.capacity() < ENTRY_COUNT + Integer.BYTES) {
      return ABSENT;
    }
    byte[] wanted = name.concat("\0").getBytes(StandardCharsets.US_ASCII);
    int entry = memory.getInt(FIRST_ENTRY);
    for (int left = memory.getInt(ENTRY_COUNT); left > 0; left--) {
      if (matches(memory, entry + memory.getInt(entry + NAME_OFFSET), wanted)) {
        return entry + memory.getInt(entry + DATA_OFFSET);
      }
      entry += memory.getInt(entry);
    }
    return ABSENT;
  }

  private static boolean matches(ByteBuffer memory, int offset, byte[] text) {
    for (int i = 0; i < text.length; i++) {
      if (memory.get(offset + i) != text[i]) {
        return false;
      }
    }
    return true;
  }

  private record Counter(ByteBuffer memory, int offset) implements LongSupplier {
    @Override
    public long getAsLong() {
      return memory.getLong(offset);
    }
  }

  private static final class Prefixes implements BooleanSupplier {
    private final ByteBuffer memory;
    private final int offset;
    private final byte[][] prefixes;

    Prefixes(ByteBuffer memory, int offset, String[] texts) {
      this.memory = memory;
      this.offset = offset;
      prefixes = new byte[offset == ABSENT ? 0 : texts.length][];
      for (int i = 0; i < prefixes.length; i++) {
        prefixes[i] = texts[i].getBytes(StandardCharsets.US_ASCII);
      }
    }

    @Override
    public boolean getAsBoolean() {
      for (byte[] prefix : prefixes) {
        if (matches(memory, offset, prefix)) {
          return true;
        }
      }
      return false;
    }
  }
}
