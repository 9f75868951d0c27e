package dev.allocpacer.gc.events;

import dev.allocpacer.gc.VmFlags;
import dev.allocpacer.log.Faults;
import java.lang.instrument.Instrumentation;
import java.lang.ref.SoftReference;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the {@code OutOfMemoryError}s that the JVM has thrown. It throws them without running any
 * Java code, and tells its own count only in the 50 KB or more of {@code jcmd VM.info}. That is
 * read only after a soft reference has been cleared, as all are before the heap runs out.
 */
final class HeapErrors {
  private static final String COMMANDS_PACKAGE = "com.sun.management.internal";
  private static final String COUNT_LABEL = "OutOfMemoryError java_heap_errors=";

  /** Reading takes 10 to 40 ms, and ZGC clears soft references at every stall. */
  private static final long MIN_INTERVAL_NANOS = 4_000_000_000L;

  /** The text lists every region and mapping, so it grows with the heap. */
  private static final int ROOM_DIVISOR = 32;

  private static final long MIN_ROOM_BYTES = 4 << 20;

  private final Instrumentation instrumentation;
  private SoftReference<Object> sentinel = new SoftReference<>(new Object());
  private boolean due;
  private long readNanos = System.nanoTime() - MIN_INTERVAL_NANOS;
  private long collectionsRead;
  private @Nullable Long count = 0L;

  HeapErrors(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /**
   * Reads the count again if it may have changed, and returns whether it has grown.
   *
   * @param collections the running count of all pauses and cycles
   * @param last whether there will be no later chance
   */
  synchronized boolean update(long collections, boolean last) {
    due |= sentinel.get() == null && collections != collectionsRead;
    Long before = count;
    boolean rested = System.nanoTime() - readNanos >= MIN_INTERVAL_NANOS;
    if (before == null || !due || !(last || (rested && hasRoom()))) {
      return false;
    }
    readNanos = System.nanoTime();
    try {
      sentinel = new SoftReference<>(new Object());
      long now = endsAtFirstError() ? 0 : countIn(describeJvm());
      count = now;
      due = false;
      collectionsRead = collections;
      return now > before;
    } catch (OutOfMemoryError | ReflectiveOperationException | RuntimeException fault) {
      // In a heap that is still full, this error is itself the proof of one.
      count = Faults.isFullHeap(fault) ? Long.valueOf(before + 1) : null;
      return count != null;
    }
  }

  /** Returns null if this JVM does not tell. */
  synchronized @Nullable Long count() {
    return count;
  }

  /** Such a JVM has had none, and must not get one from us. */
  private static boolean endsAtFirstError() {
    return VmFlags.isOn("ExitOnOutOfMemoryError", false)
        || VmFlags.isOn("CrashOnOutOfMemoryError", false);
  }

  private static boolean hasRoom() {
    Runtime heap = Runtime.getRuntime();
    long freeBytes = heap.maxMemory() - heap.totalMemory() + heap.freeMemory();
    return freeBytes >= Math.max(MIN_ROOM_BYTES, heap.maxMemory() / ROOM_DIVISOR);
  }

  /** The public way is through the platform's bean server, which fixes the JVM's log manager. */
  private String describeJvm() throws ReflectiveOperationException {
    Class<?> type = Class.forName(COMMANDS_PACKAGE + ".DiagnosticCommandImpl");
    Map<String, Set<Module>> opens = Map.of(COMMANDS_PACKAGE, Set.of(getClass().getModule()));
    instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    Method instance = type.getDeclaredMethod("getDiagnosticCommandMBean");
    Method execute = type.getDeclaredMethod("executeDiagnosticCommand", String.class);
    instance.setAccessible(true);
    execute.setAccessible(true);
    return (String) execute.invoke(instance.invoke(null), "VM.info");
  }

  private static long countIn(String description) {
    int label = description.indexOf(COUNT_LABEL);
    if (label < 0) {
      return 0;
    }
    int start = label + COUNT_LABEL.length();
    return Long.parseLong(description.substring(start, description.indexOf('\n', start)).strip());
  }
}
