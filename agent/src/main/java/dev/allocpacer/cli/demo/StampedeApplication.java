package dev.allocpacer.cli.demo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Large exports that start at once in one pool with light requests, in a heap that holds two of
 * them. It is run like {@link DemoApplication}, takes the same arguments and prints the same lines.
 */
// Tasks count their own failures, and the two fields that nothing reads keep objects alive.
@SuppressWarnings({"FutureReturnValueIgnored", "UnusedVariable"})
public final class StampedeApplication {
  static final int EXPORTS = 8;
  static final int EXPORT_MB = 140;
  static final int REQUESTS_PER_SECOND = 200;

  private static final int PAGE_MB = 4;
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final long DATABASE_NANOS = 15_000_000;

  private static final ExecutorService POOL = Executors.newFixedThreadPool(32);
  private static final AtomicInteger EXPORTS_DONE = new AtomicInteger();
  private static final AtomicInteger FAILURES = new AtomicInteger();
  private static final AtomicLong SLOWEST_NANOS = new AtomicLong();
  private static volatile boolean running = true;
  private static volatile @Nullable Object cache;
  private static volatile @Nullable Object response;

  private StampedeApplication() {}

  public static void main(String[] args) {
    cache = rows(80 << 20);
    long[] nanos = new long[Integer.parseInt(args[1]) * REQUESTS_PER_SECOND];
    serve(new long[Integer.parseInt(args[0]) * REQUESTS_PER_SECOND]);
    System.out.println(DemoApplication.MEASURING);
    long startNanos = System.nanoTime();
    for (int i = 0; i < EXPORTS; i++) {
      POOL.submit(StampedeApplication::export);
    }
    serve(nanos);
    double rate = EXPORTS_DONE.get() * 1e9 / (double) (System.nanoTime() - startNanos);
    LockSupport.parkNanos(SECOND_NANOS / 4);
    running = false;
    long endNanos = System.nanoTime();
    cache = null;
    for (int i = 0; i < nanos.length; i++) {
      // A request that was never answered has waited until now.
      nanos[i] = nanos[i] > 0 ? nanos[i] : endNanos - startNanos - dueNanos(i);
    }
    LockSupport.parkNanos(SECOND_NANOS / 2);
    Arrays.sort(nanos);
    int count = nanos.length;
    System.out.println(
        DemoApplication.RESULT
            + nanos[count / 2]
            + " "
            + nanos[count * 99 / 100]
            + " "
            + nanos[count - 1]
            + " "
            + rate
            + " "
            + FAILURES);
    System.exit(0);
  }

  private static long dueNanos(int request) {
    return (request + 1) * (SECOND_NANOS / REQUESTS_PER_SECOND);
  }

  private static void serve(long[] latencies) {
    long startNanos = System.nanoTime();
    for (int i = 0; i < latencies.length; i++) {
      int index = i;
      long due = startNanos + dueNanos(i);
      while (due - System.nanoTime() > 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      try {
        POOL.submit(() -> answer(latencies, index, due));
        if ((i + 1) % REQUESTS_PER_SECOND == 0) {
          long slowest = Math.max(SLOWEST_NANOS.getAndSet(0), System.nanoTime() - due);
          System.out.println(DemoApplication.SECOND.concat(Long.toString(slowest)));
        }
      } catch (OutOfMemoryError e) {
        noteFailure();
      }
    }
  }

  private static void answer(long[] latencies, int index, long due) {
    try {
      response = rows(600 << 10);
    } catch (OutOfMemoryError e) {
      noteFailure();
    }
    if (running) {
      latencies[index] = System.nanoTime() - due;
      SLOWEST_NANOS.accumulateAndGet(latencies[index], Math::max);
    }
  }

  /** Builds its whole result in memory, after which its client asks for the next. */
  private static void export() {
    try {
      readPages();
      EXPORTS_DONE.incrementAndGet();
    } catch (OutOfMemoryError e) {
      noteFailure();
    }
    if (running) {
      POOL.submit(StampedeApplication::export);
    }
  }

  private static void readPages() {
    List<Object> pages = new ArrayList<>();
    while (running && pages.size() < EXPORT_MB / PAGE_MB) {
      LockSupport.parkNanos(DATABASE_NANOS);
      pages.add(rows(PAGE_MB << 20));
    }
  }

  private static void noteFailure() {
    if (running) {
      FAILURES.incrementAndGet();
    }
  }

  /** A row takes 256 bytes, with its header and the reference to it. */
  private static byte[][] rows(int bytes) {
    byte[][] rows = new byte[bytes / 256][];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = new byte[236];
    }
    return rows;
  }
}
