package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Schedule.SECOND;
import static dev.allocpacer.it.workload.Traffic.ENTRIES_PER_REQUEST;
import static dev.allocpacer.it.workload.Traffic.REQUESTS_PER_SECOND;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Awkward ways for batch threads to share a 640 MB heap with a light request thread. The argument
 * names a {@link HardCase}, such as {@code jdk-only}. Properties: seconds, warmup, liveMb, hogs,
 * churn, rate, onePool, and those that a case mentions.
 */
public final class HardCases {
  private static final int DIRECT_BYTES_PER_REQUEST = 16 << 10;

  private final Shared shared;
  private final HardCase chosen;
  private final Object[] response = new Object[ENTRIES_PER_REQUEST];

  private HardCases(Shared shared) {
    this.shared = shared;
    chosen = shared.chosen;
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    List<String> labels = Arrays.stream(HardCase.values()).map(HardCase::label).toList();
    if (args.length != 1 || !labels.contains(args[0])) {
      System.err.println("usage: HardCases CASE, one of " + labels);
      System.exit(2);
    }
    new HardCases(new Shared(HardCase.values()[labels.indexOf(args[0])])).run();
  }

  private void run() {
    boolean leaks = chosen == HardCase.LEAK;
    long[] warmup = new long[Integer.getInteger("warmup", leaks ? 0 : 2) * REQUESTS_PER_SECOND];
    long[] latencies =
        new long[Integer.getInteger("seconds", leaks ? 40 : 8) * REQUESTS_PER_SECOND];
    Window window = new Window(shared.batchOperations::get);
    startHogs();
    Thread.currentThread().setName(Traffic.requestThreadName());
    serveRequests(warmup);

    window.open();
    int served = serveRequests(latencies);
    window.close();
    shared.stop();
    ResultLine result =
        window
            .result(Arrays.copyOf(latencies, served))
            .with("hogs_died", shared.hogsDied)
            .with("requests_failed", shared.requestsFailed);
    if (leaks) {
      long millis = (shared.outOfMemoryAtNanos - shared.hogsStartedAtNanos) / 1_000_000;
      result.with("oom_after_s", shared.outOfMemoryAtNanos == 0 ? null : millis / 1e3);
    }
    result.print();
  }

  private void startHogs() {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < chosen.hogs; i++) {
      Thread thread = new Thread(new Hog(shared, i), Traffic.batchThreadName(i));
      thread.setDaemon(true);
      threads.add(thread);
    }
    shared.hogsStartedAtNanos = System.nanoTime();
    threads.forEach(Thread::start);
  }

  /** Fills in latencies until they are full or the run stops, and returns how many it filled. */
  private int serveRequests(long[] latencies) {
    AtomicInteger finished = new AtomicInteger();
    long due = System.nanoTime();
    int started = 0;
    for (; started < latencies.length && shared.running; started++) {
      due += SECOND / REQUESTS_PER_SECOND;
      Schedule.sleepUntil(due);
      if (chosen == HardCase.VIRTUAL) {
        int index = started;
        long scheduled = due;
        Thread thread =
            shared.taskThreads.newThread(() -> serve(latencies, index, scheduled, finished));
        thread.setName("request-task");
        thread.start();
      } else {
        serve(latencies, started, due, finished);
      }
    }
    while (finished.get() < started) {
      LockSupport.parkNanos(SECOND / 1000);
    }
    return started;
  }

  private void serve(long[] latencies, int index, long due, AtomicInteger finished) {
    try {
      for (int i = 0; i < response.length; i++) {
        response[i] = Node.newEntry();
      }
      if (chosen == HardCase.LOCK) {
        synchronized (shared.lock) {
          response[0] = shared.cache[index % shared.cache.length];
        }
      } else if (chosen == HardCase.DIRECT) {
        response[0] = ByteBuffer.allocateDirect(DIRECT_BYTES_PER_REQUEST);
      }
    } catch (OutOfMemoryError e) {
      shared.onOutOfMemory(shared.requestsFailed);
    }
    latencies[index] = System.nanoTime() - due;
    finished.incrementAndGet();
  }
}
