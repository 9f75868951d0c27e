package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Node.APPROXIMATE_ENTRY_BYTES;
import static dev.allocpacer.it.workload.Schedule.SECOND;
import static dev.allocpacer.it.workload.Shared.MB;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs the heavy threads of a field case or an incident, and counts what they finish and fail. */
public final class FieldWork {
  public static final int KB = 1 << 10;

  /** A piece of heavy work. What it throws is counted. */
  public interface Step {
    void run() throws Exception;
  }

  private final AtomicLong operations = new AtomicLong();
  private final AtomicInteger outOfMemoryErrors = new AtomicInteger();
  private final AtomicInteger otherErrors = new AtomicInteger();
  private volatile boolean running = true;
  private volatile boolean endedAtFirstError;
  private volatile long firstErrorNanos;
  private volatile Runnable afterOutOfMemory = () -> {};

  @SuppressWarnings("UnusedVariable") // It lets results escape, so that they are really allocated.
  private volatile @Nullable Object lastResult;

  /** Repeats a step on threads of its own. */
  public void loop(String name, int threads, Step step) {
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

  /**
   * Repeats a step at a fixed rate on a thread of its own, and does not make up for missed turns.
   */
  public void every(String name, Duration interval, Step step) {
    long intervalNanos = interval.toNanos();
    long[] due = {System.nanoTime()};
    loop(
        name,
        1,
        () -> {
          due[0] = Math.max(due[0] + intervalNanos, System.nanoTime());
          Schedule.sleepUntil(due[0]);
          step.run();
        });
  }

  /** Keeps as many tasks in a pool as it has threads, as clients do that wait for their answers. */
  void keepPoolBusy(String name, int threads, Step task) {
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

  /** Runs a step, and pauses briefly after counting a failure. */
  public void attempt(Step work) {
    try {
      work.run();
    } catch (OutOfMemoryError e) {
      onOutOfMemory();
      sleepMillis(50);
    } catch (Exception e) {
      onError(e);
      sleepMillis(50);
    }
  }

  /** Counts a failure other than an OutOfMemoryError, and prints the first. */
  public void onError(Throwable failure) {
    if (running && otherErrors.getAndIncrement() == 0) {
      System.err.println(failure);
    }
  }

  /** Must not allocate. */
  public void onOutOfMemory() {
    if (outOfMemoryErrors.getAndIncrement() == 0) {
      firstErrorNanos = System.nanoTime();
    }
    afterOutOfMemory.run();
  }

  /** Ends the run at the first OutOfMemoryError, and then has the pattern make room. */
  public void endAtFirstError(FieldPattern pattern) {
    afterOutOfMemory =
        () -> {
          endedAtFirstError = true;
          stop();
          pattern.release();
        };
  }

  public void keep(Object result) {
    lastResult = result;
  }

  public void countOperation() {
    operations.incrementAndGet();
  }

  public void stop() {
    running = false;
  }

  public boolean running() {
    return running;
  }

  public long operations() {
    return operations.get();
  }

  public int outOfMemoryErrors() {
    return outOfMemoryErrors.get();
  }

  /** Whether the run had ended at its first OutOfMemoryError by this time. */
  boolean endedBefore(long nanos) {
    return endedAtFirstError && nanos >= firstErrorNanos;
  }

  /**
   * Adds the counts of errors to a result.
   *
   * @param outOfMemoryCount as it was when the measurement ended
   */
  public ResultLine withErrors(ResultLine line, int outOfMemoryCount, long startNanos) {
    long firstErrorMillis = (firstErrorNanos - startNanos) / 1_000_000;
    return line.with("ooms", outOfMemoryCount)
        .with("first_oom_s", outOfMemoryCount == 0 ? null : firstErrorMillis / 1e3)
        .with("errors", otherErrors);
  }

  public static ThreadFactory named(String name) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread = new Thread(task, name + "-" + count.getAndIncrement());
      thread.setDaemon(true);
      return thread;
    };
  }

  public static int threads(int byDefault) {
    return Integer.getInteger("threads", byDefault);
  }

  public static Node[] liveData(int defaultMb) {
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

  public static int random(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  public static void sleepMillis(long millis) {
    Schedule.sleepUntil(System.nanoTime() + millis * (SECOND / 1000));
  }
}
