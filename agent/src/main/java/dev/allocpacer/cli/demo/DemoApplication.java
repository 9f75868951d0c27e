package dev.allocpacer.cli.demo;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A light request thread beside batch threads that allocate flat out. It is copied out of the jar
 * as one class file and run like any application, so it has no nested classes.
 *
 * <p>Its arguments are the seconds of warm-up and of measurement. Latency counts from a request's
 * scheduled start, so a stall is charged to every request that it delays.
 */
public final class DemoApplication {
  /** The lines that it prints begin with these. A second is followed by its slowest request. */
  static final String SECOND = "second ";

  static final String MEASURING = "measuring";

  /**
   * Followed by the median, the 99th percentile and the maximum, operations a second, and failures.
   */
  static final String RESULT = "result ";

  static final int BATCH_THREADS = 2;
  static final int REQUESTS_PER_SECOND = 1000;

  /** About 200 MB stay alive, which is what makes a collection take time. */
  private static final Object[] CACHE = new Object[100_000];

  private static final LongAdder BATCH_OPERATIONS = new LongAdder();
  private static final Object[] RESPONSE = new Object[8];

  final @Nullable DemoApplication next;
  final byte[] payload = new byte[88];

  private DemoApplication(@Nullable DemoApplication next) {
    this.next = next;
  }

  public static void main(String[] args) {
    Arrays.setAll(CACHE, i -> chain());
    for (int i = 0; i < BATCH_THREADS; i++) {
      Thread batch = new Thread(DemoApplication::runBatch, "batch-" + i);
      batch.setDaemon(true);
      batch.start();
    }
    Thread.currentThread().setName("request-0");
    serve(Integer.parseInt(args[0]));
    System.out.println(MEASURING);
    long startNanos = System.nanoTime();
    BATCH_OPERATIONS.reset();
    long[] nanos = serve(Integer.parseInt(args[1]));
    double rate = BATCH_OPERATIONS.sum() * 1e9 / (double) (System.nanoTime() - startNanos);
    Arrays.sort(nanos);
    int count = nanos.length;
    System.out.println(
        RESULT
            + nanos[count / 2]
            + " "
            + nanos[count * 99 / 100]
            + " "
            + nanos[count - 1]
            + " "
            + rate
            + " 0");
  }

  private static long[] serve(int seconds) {
    long[] latencies = new long[seconds * REQUESTS_PER_SECOND];
    long startNanos = System.nanoTime();
    long slowest = 0;
    for (int i = 0; i < latencies.length; i++) {
      long due = startNanos + (i + 1) * (1_000_000_000L / REQUESTS_PER_SECOND);
      while (due - System.nanoTime() > 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      Arrays.setAll(RESPONSE, part -> chain());
      latencies[i] = System.nanoTime() - due;
      slowest = Math.max(slowest, latencies[i]);
      if ((i + 1) % REQUESTS_PER_SECOND == 0) {
        System.out.println(SECOND.concat(Long.toString(slowest)));
        slowest = 0;
      }
    }
    return latencies;
  }

  private static void runBatch() {
    Object[] batch = new Object[64];
    while (true) {
      for (int i = 0; i < batch.length; i++) {
        batch[i] = chain();
        if (i % 8 == 0) {
          CACHE[ThreadLocalRandom.current().nextInt(CACHE.length)] = batch[i];
        }
      }
      BATCH_OPERATIONS.add(batch.length);
    }
  }

  /** About 2 KB of small objects. */
  private static DemoApplication chain() {
    DemoApplication head = new DemoApplication(null);
    for (int i = 1; i < 16; i++) {
      head = new DemoApplication(head);
    }
    return head;
  }
}
