package dev.allocpacer.gc.events;

import dev.allocpacer.gc.VmFlags;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.log.Faults;
import java.lang.instrument.Instrumentation;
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

  private final Instrumentation instrumentation;
  private final FreeMemory memory = FreeMemory.ofThisJvm();
  private long exhaustionsRead;
  private boolean due;
  private long readNanos = System.nanoTime() - MIN_INTERVAL_NANOS;
  private long collectionsRead;
  private @Nullable Long count = 0L;

  HeapErrors(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Has the count read at the next update, because errors may have come before the agent. */
  synchronized void includeEarlier() {
    due = true;
  }

  /**
   * Reads the count again if it may have changed, and returns whether it has grown.
   *
   * @param collections the running count of all pauses and cycles
   * @param last whether there will be no later chance
   */
  synchronized boolean update(long collections, boolean last) {
    long exhaustions = memory.exhaustions();
    due |= exhaustions != exhaustionsRead && collections != collectionsRead;
    Long before = count;
    boolean rested = System.nanoTime() - readNanos >= MIN_INTERVAL_NANOS;
    if (before == null || !due || !(last || (rested && memory.hasRoom()))) {
      return false;
    }
    readNanos = System.nanoTime();
    try {
      long now = endsAtFirstError() ? 0 : countIn(describeJvm());
      count = now;
      due = false;
      collectionsRead = collections;
      exhaustionsRead = exhaustions;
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
