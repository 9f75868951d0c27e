package dev.allocpacer.it.cost;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/**
 * Keeps four jobs in a pool, each of which makes 8 MB of garbage, and times them after a warm-up.
 */
final class GarbageJobs {
  private static final ExecutorService POOL = Executors.newFixedThreadPool(4);
  private static final LongAdder DONE = new LongAdder();

  static Object sink;

  public static void main(String[] args) throws InterruptedException {
    long millis = Long.parseLong(args[0]);
    for (int i = 0; i < 4; i++) {
      POOL.execute(GarbageJobs::job);
    }
    Thread.sleep(millis);
    long before = DONE.sum();
    long start = System.nanoTime();
    Thread.sleep(millis);
    double perSecond = (DONE.sum() - before) * 1e9 / (System.nanoTime() - start);
    System.out.println("{\"jobs a second\":" + perSecond + "}");
    System.exit(0);
  }

  private static void job() {
    Object[] page = new Object[64];
    for (int i = 0; i < (8 << 20) / 256; i++) {
      page[i % page.length] = new byte[240];
    }
    sink = page;
    DONE.increment();
    POOL.execute(GarbageJobs::job);
  }
}
