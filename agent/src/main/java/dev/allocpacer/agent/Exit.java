package dev.allocpacer.agent;

import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.log.Faults;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Has the reports written however the JVM ends, or their first lines if the heap is too full.
 *
 * <p>This thread is the shutdown hook. A second one does the writing, so that a full pipe or a hung
 * file system cannot keep the JVM alive. With no heap at all the JVM starts no shutdown hook, which
 * two more hooks make up for: one for a {@code main} that dies, and one for {@code System.exit}.
 */
final class Exit extends OwnThread {
  /** Within the ten seconds that container runtimes leave between SIGTERM and SIGKILL. */
  private static final long PATIENCE_NANOS = 8_000_000_000L;

  /** A report takes about this long on a busy machine, however short {@code spiral-time} is. */
  private static final long MIN_PATIENCE_NANOS = 1_000_000_000;

  private static final long POLL_NANOS = 10_000_000;

  private final Attachment attachment;
  private final LastWords words;
  private final OwnThread writer = new Writer();
  private final AtomicBoolean writing = new AtomicBoolean();
  private final Thread first = Thread.currentThread();
  private final FullHeapHook fullHeapHook = new FullHeapHook();

  private volatile boolean inSpiral;
  private volatile @Nullable FreeMemory memory;
  private @Nullable Object @Nullable [] jdkHooks;

  Exit(Attachment attachment, LastWords words) {
    super("shutdown");
    this.attachment = attachment;
    this.words = words;
  }

  /** Call it on the thread that loads the agent, which after an attach is not the main one. */
  void register(boolean reportWanted) {
    Runtime.getRuntime().addShutdownHook(this);
    if (reportWanted && first.getName().equals("main")) {
      first.setUncaughtExceptionHandler(fullHeapHook);
    }
  }

  /**
   * Takes the last of the JDK's own ten hooks, which the exiting thread runs without allocating.
   */
  synchronized void prepareForFullHeap(FreeMemory free) {
    memory = free;
    // Linking a call can need heap, so it is made once now.
    writing.compareAndSet(true, true);
    try {
      Field field = Class.forName("java.lang.Shutdown").getDeclaredField("hooks");
      if (field.trySetAccessible()
          && field.get(null) instanceof Runnable[] hooks
          && hooks[hooks.length - 1] == null) {
        hooks[hooks.length - 1] = fullHeapHook;
        jdkHooks = hooks;
      }
    } catch (ReflectiveOperationException changed) {
      // On such a JDK, System.exit in a full heap leaves only the state file.
    }
  }

  @SuppressWarnings("ReferenceEquality")
  synchronized void remove() {
    if (first.getUncaughtExceptionHandler() == fullHeapHook) {
      first.setUncaughtExceptionHandler(fullHeapHook.next);
    }
    if (jdkHooks != null) {
      jdkHooks[jdkHooks.length - 1] = null;
      jdkHooks = null;
    }
    try {
      Runtime.getRuntime().removeShutdownHook(this);
    } catch (IllegalStateException exiting) {
      // The hook runs, and finds nothing left to do.
    }
  }

  @Override
  void work() {
    if (!write(PATIENCE_NANOS) && isHeapFull()) {
      words.sayFirstLines();
    }
  }

  /**
   * Says the spiral's line and writes the reports, in a JVM that is about to be halted. If a fresh
   * snapshot does not come in about this time, the prepared texts stand in. Allocates nothing.
   */
  void reportSpiral(Standstill standstill, long patienceNanos) {
    inSpiral = true;
    try {
      standstill.begin();
      write(Math.max(MIN_PATIENCE_NANOS, Math.min(patienceNanos, PATIENCE_NANOS)));
    } catch (OutOfMemoryError full) {
      // Arming the hook for the first time and starting a thread can need heap.
    }
    words.sayLastSpiral();
    words.sayFirstLines();
  }

  /** Returns whether the writer has ended in time. */
  private boolean write(long patienceNanos) {
    long startNanos = System.nanoTime();
    if (writing.compareAndSet(false, true)) {
      writer.start();
    }
    while (writer.isAlive() && System.nanoTime() - startNanos < patienceNanos) {
      try {
        writer.join(1 + (patienceNanos - (System.nanoTime() - startNanos)) / 1_000_000);
      } catch (InterruptedException passing) {
        // Only the time limit ends the wait.
      }
    }
    return !writer.isAlive();
  }

  private boolean isHeapFull() {
    FreeMemory free = memory;
    return free != null && free.isHeapFull();
  }

  @Override
  void failed(Throwable fault) {
    if (inSpiral) {
      words.sayLastSpiral();
    }
    if (Faults.isFullHeap(fault) || isHeapFull()) {
      words.sayFirstLines();
    } else {
      attachment.reportFailed(fault);
    }
  }

  private final class Writer extends OwnThread {
    Writer() {
      super("report");
    }

    @Override
    void work() {
      if (!inSpiral) {
        attachment.exit();
        return;
      }
      // Tasks that fail give their memory back, so a later attempt may succeed.
      while (!attachment.tryToReport()) {
        FreeMemory.pause(POLL_NANOS);
      }
    }

    @Override
    void failed(Throwable fault) {
      Exit.this.failed(fault);
    }
  }

  /** Says the report's first lines where the JVM will run no shutdown hook. */
  private final class FullHeapHook implements Thread.UncaughtExceptionHandler, Runnable {
    private final Thread.UncaughtExceptionHandler next = first.getUncaughtExceptionHandler();

    @Override
    public void uncaughtException(Thread thread, Throwable error) {
      try {
        // Printing the error allocates, which collects whatever only main's stack kept alive.
        next.uncaughtException(thread, error);
      } finally {
        if (Faults.isFullHeap(error) && isHeapFull()) {
          words.sayFirstLines();
        }
      }
    }

    @Override
    public void run() {
      if (!writing.get() && isHeapFull()) {
        words.sayFirstLines();
      }
    }
  }
}
