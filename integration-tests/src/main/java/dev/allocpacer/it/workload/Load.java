package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Orders.ROWS;
import static dev.allocpacer.it.workload.Schedule.SECOND;

import java.io.IOException;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Drives {@link ReportService}, whose port is the argument, with open-loop light requests and
 * closed-loop exports. Properties: rows, rate, heavy (export clients), n (rows per export), warm or
 * warmup, secs or seconds, light (row or touch), lock, and heavyRate (exports a second over all
 * clients once warm; 0 means as fast as they are answered).
 */
public final class Load {
  private static final int RATE = Integer.getInteger("rate", 300);
  private static final int HEAVY_CLIENTS = Integer.getInteger("heavy", 4);
  private static final int HEAVY_RATE = Integer.getInteger("heavyRate", 0);
  private static final int ROWS_PER_EXPORT = Integer.getInteger("n", 5000);
  private static final int WARMUP_SECONDS =
      Integer.getInteger("warm", Integer.getInteger("warmup", 10));
  private static final int SECONDS = Integer.getInteger("secs", Integer.getInteger("seconds", 12));
  private static final int LOCK = Integer.getInteger("lock", 0);
  private static final String LIGHT = System.getProperty("light", "row");
  private static final int SENDERS = 128;
  private static final int GRACE_SECONDS = 4;

  private final int port;
  private final long fromNanos = System.nanoTime() + WARMUP_SECONDS * SECOND;
  private final long toNanos = fromNanos + SECONDS * SECOND;
  private final long fromEpochMillis = System.currentTimeMillis() + WARMUP_SECONDS * 1000L;
  private final AtomicInteger errors = new AtomicInteger();
  private final AtomicLong exportTickets = new AtomicLong();
  private final Queue<Long> exportNanos = new ConcurrentLinkedQueue<>();

  /** 0 until the request is answered. */
  private final AtomicLongArray lightNanos = new AtomicLongArray(RATE * SECONDS);

  private Load(int port) {
    this.port = port;
  }

  public static void main(String[] args) throws InterruptedException {
    Load load = new Load(Integer.parseInt(args[0]));
    for (int i = 0; i < HEAVY_CLIENTS; i++) {
      Random random = new Random(i);
      new Thread(() -> load.sendExports(random)).start();
    }
    load.sendLightRequests();
    load.result().print();
    System.exit(0);
  }

  private void sendExports(Random random) {
    KeepAliveClient client = new KeepAliveClient(port);
    for (long start; (start = nextExportDue()) < toNanos; ) {
      Schedule.sleepUntil(start);
      int from = random.nextInt(ROWS - ROWS_PER_EXPORT);
      boolean answered =
          get(client, "/export?from=" + from + "&n=" + ROWS_PER_EXPORT + "&lock=" + LOCK);
      long end = System.nanoTime();
      if (answered && end >= fromNanos && end < toNanos) {
        exportNanos.add(end - start);
      }
    }
  }

  /** A fixed rate is halved during warm-up. */
  private long nextExportDue() {
    long now = System.nanoTime();
    if (HEAVY_RATE == 0 || now >= toNanos) {
      return now;
    }
    long sinceWarm = exportTickets.getAndIncrement() - HEAVY_RATE * WARMUP_SECONDS / 2;
    return fromNanos + sinceWarm * (sinceWarm < 0 ? 2 : 1) * SECOND / HEAVY_RATE;
  }

  @SuppressWarnings("ThreadLocalUsage")
  private void sendLightRequests() throws InterruptedException {
    ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    ThreadLocal<KeepAliveClient> clients = ThreadLocal.withInitial(() -> new KeepAliveClient(port));
    Random random = new Random(99);
    for (int i = -RATE * WARMUP_SECONDS; i < lightNanos.length(); i++) {
      int slot = i;
      int id = random.nextInt(ROWS);
      Schedule.sleepUntil(due(slot));
      senders.execute(
          () -> {
            if (get(clients.get(), "/" + LIGHT + "?id=" + id) && slot >= 0) {
              lightNanos.set(slot, System.nanoTime() - due(slot));
            }
          });
    }
    senders.shutdown();
    senders.awaitTermination(GRACE_SECONDS, TimeUnit.SECONDS);
  }

  private long due(int slot) {
    return fromNanos + slot * SECOND / RATE;
  }

  private boolean get(KeepAliveClient client, String path) {
    try {
      client.get(path);
      return true;
    } catch (IOException e) {
      errors.incrementAndGet();
      return false;
    }
  }

  /** A request that failed or is still waiting counts as waiting until now. */
  private ResultLine result() {
    long[] latencies = new long[lightNanos.length()];
    int unanswered = 0;
    for (int i = 0; i < latencies.length; i++) {
      latencies[i] = lightNanos.get(i);
      if (latencies[i] == 0) {
        latencies[i] = System.nanoTime() - due(i);
        unanswered++;
      }
    }
    long[] exports = exportNanos.stream().mapToLong(Long::longValue).sorted().toArray();
    double exportsPerSecond = exports.length / (double) SECONDS;
    return new ResultLine(
            latencies, exportsPerSecond, fromEpochMillis, fromEpochMillis + SECONDS * 1000L)
        .with("batch_p99_ms", ResultLine.quantileMillis(exports, 0.99))
        .with("errors", errors)
        .with("unanswered", unanswered);
  }
}
