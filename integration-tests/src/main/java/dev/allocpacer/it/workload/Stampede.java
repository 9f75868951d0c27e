package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Schedule.SECOND;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Several exports start at once in a heap that holds one or two of them, beside light requests.
 *
 * <p>Both kinds of work are submitted to one pool. The first exports arrive together, with no
 * earlier one to learn from, and each waits for a remote database between pages. Run it with
 * -Xmx512m. Properties: seconds, warmup, liveMb, clients, exportMb, pageMillis, sendMillis,
 * requestKb, rate, and export, which is retain, stream or runaway.
 */
// Tasks count their own failures, and the two fields that nothing reads keep objects alive.
@SuppressWarnings({"FutureReturnValueIgnored", "UnusedVariable"})
public final class Stampede {
  private enum Export {
    /** Builds its whole result in memory. */
    RETAIN,
    /** Allocates as much but keeps one page, so any number can run at once. */
    STREAM,
    /** Like STREAM, but the first export keeps every page and never reaches its last. */
    RUNAWAY
  }

  private static final int SECONDS = Integer.getInteger("seconds", 12);
  private static final int WARMUP_SECONDS = Integer.getInteger("warmup", 2);
  private static final int LIVE_MB = Integer.getInteger("liveMb", 80);
  private static final int CLIENTS = Integer.getInteger("clients", 8);
  private static final int EXPORT_MB = Integer.getInteger("exportMb", 140);
  private static final int PAGE_MILLIS = Integer.getInteger("pageMillis", 15);

  /** How long an export keeps its whole result while a slow client receives it. */
  private static final int SEND_MILLIS = Integer.getInteger("sendMillis", 0);

  private static final int REQUEST_KB = Integer.getInteger("requestKb", 600);
  private static final int REQUESTS_PER_SECOND = Integer.getInteger("rate", 200);
  private static final Export EXPORT =
      Export.valueOf(System.getProperty("export", "retain").toUpperCase(Locale.ROOT));

  private static final int POOL_THREADS = 32;
  private static final int PAGE_MB = 4;
  private static final int ROW_BYTES = 256;

  /** The array's header, and the list's reference to it. */
  private static final int ROW_OVERHEAD_BYTES = 20;

  private static final ExecutorService pool = Executors.newFixedThreadPool(POOL_THREADS);
  private static final AtomicInteger exportsBegun = new AtomicInteger();
  private static final AtomicInteger exportsDone = new AtomicInteger();
  private static final AtomicInteger exportsFailed = new AtomicInteger();
  private static final AtomicInteger requestsFailed = new AtomicInteger();
  private static final AtomicInteger outOfMemoryErrors = new AtomicInteger();
  private static volatile boolean running = true;
  private static volatile @Nullable Object sink;
  private static volatile @Nullable Object cache;

  private Stampede() {}

  public static void main(String[] args) {
    cache = rows((long) LIVE_MB << 20);
    long[] latencies = new long[SECONDS * REQUESTS_PER_SECOND];
    Window window = new Window(exportsDone::get);
    serveRequests(new long[WARMUP_SECONDS * REQUESTS_PER_SECOND]);

    window.open();
    for (int i = 0; i < CLIENTS; i++) {
      pool.submit(Stampede::export);
    }
    serveRequests(latencies);
    window.close();
    running = false;
    pool.shutdownNow();
    Schedule.sleepUntil(System.nanoTime() + SECOND / 2);
    window
        .result(latencies)
        .with("ooms", outOfMemoryErrors)
        .with("exports_failed", exportsFailed)
        .with("requests_failed", requestsFailed)
        .print();
    System.exit(0);
  }

  /** Submits requests on a fixed schedule. One that is never answered counts as the whole run. */
  private static void serveRequests(long[] latencies) {
    Arrays.fill(latencies, SECONDS * SECOND);
    long due = System.nanoTime();
    for (int i = 0; i < latencies.length; i++) {
      due += SECOND / REQUESTS_PER_SECOND;
      Schedule.sleepUntil(due);
      int index = i;
      long scheduled = due;
      try {
        pool.submit(() -> serve(latencies, index, scheduled));
      } catch (OutOfMemoryError e) {
        failed(requestsFailed, e);
      }
    }
    Schedule.sleepUntil(System.nanoTime() + SECOND / 4);
  }

  private static void serve(long[] latencies, int index, long due) {
    try {
      sink = rows((long) REQUEST_KB << 10);
    } catch (Error | RuntimeException e) {
      failed(requestsFailed, e);
    }
    latencies[index] = System.nanoTime() - due;
  }

  /** Runs one export, after which its client asks for the next. */
  private static void export() {
    try {
      readPages(exportsBegun.getAndIncrement() == 0 && EXPORT == Export.RUNAWAY);
      exportsDone.incrementAndGet();
    } catch (Error | RuntimeException e) {
      failed(exportsFailed, e);
    }
    if (running) {
      pool.submit(Stampede::export);
    }
  }

  private static void readPages(boolean endless) {
    List<Object> result = new ArrayList<>();
    for (int page = 0; running && (endless || page < EXPORT_MB / PAGE_MB); page++) {
      park(PAGE_MILLIS);
      if (EXPORT != Export.RETAIN && !endless) {
        result.clear();
      }
      result.add(rows(PAGE_MB << 20));
    }
    try {
      park(SEND_MILLIS);
    } finally {
      Reference.reachabilityFence(result);
    }
  }

  /** Unlike {@link Schedule#sleepUntil}, this ends when the pool is shut down. */
  private static void park(int millis) {
    long due = System.nanoTime() + millis * SECOND / 1000;
    for (long wait; running && (wait = due - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(wait);
    }
  }

  private static List<byte[]> rows(long bytes) {
    int count = Math.toIntExact(bytes / ROW_BYTES);
    List<byte[]> rows = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      rows.add(new byte[ROW_BYTES - ROW_OVERHEAD_BYTES]);
    }
    return rows;
  }

  private static void failed(AtomicInteger count, Throwable cause) {
    if (running) {
      count.incrementAndGet();
      outOfMemoryErrors.addAndGet(cause instanceof OutOfMemoryError ? 1 : 0);
    }
  }
}
