package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Node.APPROXIMATE_ENTRY_BYTES;
import static dev.allocpacer.it.workload.Schedule.SECOND;
import static dev.allocpacer.it.workload.Shared.MB;

import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs the heavy threads of one {@link FieldCases} run, and counts what they finish and fail. */
final class FieldWork {
  static final int KB = 1 << 10;

  private final AtomicLong operations = new AtomicLong();
  private final AtomicInteger outOfMemoryErrors = new AtomicInteger();
  private volatile boolean running = true;
  private volatile long firstErrorNanos;
  private volatile Runnable onError = () -> {};

  @SuppressWarnings("UnusedVariable") // It lets results escape, so that they are really allocated.
  private volatile @Nullable Object lastResult;

  /** Repeats a step on threads of its own. */
  void loop(String name, int threads, Runnable step) {
    ThreadFactory factory = named(name);
    Runnable repeat =
        () -> {
          while (running) {
            attempt(step);
          }
        };
    for (int i = 0; i < threads; i++) {
      factory.newThread(repeat).start();
    }
  }

  /** Keeps as many tasks in a pool as it has threads, as clients do that wait for their answers. */
  void keepPoolBusy(String name, int threads, Runnable task) {
    ExecutorService pool = Executors.newFixedThreadPool(threads, named(name));
    Semaphore clients = new Semaphore(threads);
    Runnable job =
        () -> {
          attempt(task);
          clients.release();
        };
    loop(
        "acceptor",
        1,
        () -> {
          clients.acquireUninterruptibly();
          try {
            pool.execute(job);
          } catch (OutOfMemoryError e) {
            clients.release();
            throw e;
          }
        });
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (OutOfMemoryError e) {
      onOutOfMemory();
      sleepMillis(50);
    }
  }

  /** Must not allocate. */
  void onOutOfMemory() {
    if (outOfMemoryErrors.getAndIncrement() == 0) {
      firstErrorNanos = System.nanoTime();
    }
    onError.run();
  }

  /** Ends the run at the first OutOfMemoryError, and then has the pattern make room. */
  void endAtFirstError(FieldPattern pattern) {
    onError =
        () -> {
          stop();
          pattern.release();
        };
  }

  void keep(Object result) {
    lastResult = result;
  }

  void countOperation() {
    operations.incrementAndGet();
  }

  void stop() {
    running = false;
  }

  boolean running() {
    return running;
  }

  long operations() {
    return operations.get();
  }

  int outOfMemoryErrors() {
    return outOfMemoryErrors.get();
  }

  long firstErrorNanos() {
    return firstErrorNanos;
  }

  static ThreadFactory named(String name) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread = new Thread(task, name + "-" + count.getAndIncrement());
      thread.setDaemon(true);
      return thread;
    };
  }

  static int threads(int byDefault) {
    return Integer.getInteger("threads", byDefault);
  }

  static Node[] liveData(int defaultMb) {
    Node[] entries =
        new Node[Integer.getInteger("liveMb", defaultMb) * (MB / APPROXIMATE_ENTRY_BYTES)];
    Arrays.setAll(entries, i -> Node.newEntry());
    return entries;
  }

  static void replaceEntries(Node[] entries, int count) {
    for (int i = 0; i < count; i++) {
      entries[random(entries.length)] = Node.newEntry();
    }
  }

  static int random(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  static void sleepMillis(long millis) {
    Schedule.sleepUntil(System.nanoTime() + millis * (SECOND / 1000));
  }
}
