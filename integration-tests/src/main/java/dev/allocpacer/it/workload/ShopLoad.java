package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Schedule.SECOND;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Drives the shop, whose port is the first argument, with open-loop light requests throughout.
 * After a warm-up with two heavy clients it measures the phase that the second argument names:
 *
 * <ul>
 *   <li>{@code exports}: that many (9) exports at the same instant, until all have ended or the
 *       seconds (26) are over.
 *   <li>{@code mixed}: that many clients (6), spread over the three heavy requests, each of which
 *       asks again as soon as it is answered.
 * </ul>
 *
 * <p>Properties: exports, clients, rate, rows (of one export), warmup, seconds. A request that is
 * still open at the end counts with its time so far.
 */
public final class ShopLoad {
  private static final int RATE = Integer.getInteger("rate", 50);
  private static final int WARM_UP_CLIENTS = 2;
  private static final long DRAIN_NANOS = 2 * SECOND;
  private static final Call EXPORT =
      new Call(true, "/api/export.xlsx?rows=" + Integer.getInteger("rows", 2000), "");
  private static final List<Call> HEAVY =
      List.of(EXPORT, new Call(true, "/api/orders", ""), Call.search(true, 1, 12_000));

  private record Call(boolean heavy, String path, String body) {
    static Call search(boolean heavy, int from, int to) {
      return new Call(heavy, "/api/search", "{\"from\":" + from + ",\"to\":" + to + "}");
    }
  }

  /** One request. Its sender alone writes to it. */
  private static final class Sample {
    final boolean heavy;
    final long startNanos;

    /** 0 until it has ended. */
    volatile long nanos;

    volatile boolean failed;
    volatile boolean shed;

    Sample(boolean heavy, long startNanos) {
      this.heavy = heavy;
      this.startNanos = startNanos;
    }
  }

  private final int port;
  private final Queue<Sample> samples = new ConcurrentLinkedQueue<>();
  private final Deque<KeepAliveClient> idle = new ConcurrentLinkedDeque<>();
  private final ExecutorService senders = Executors.newCachedThreadPool();
  private volatile boolean running = true;

  private ShopLoad(int port) {
    this.port = port;
  }

  public static void main(String[] args) throws InterruptedException {
    new ShopLoad(Integer.parseInt(args[0])).run(args[1].equals("mixed")).print();
    System.exit(0);
  }

  private ResultLine run(boolean mixed) throws InterruptedException {
    send(new Call(false, "/api/orders/1", ""), System.nanoTime());
    Thread light = new Thread(this::sendLightRequests);
    light.start();
    runClients(WARM_UP_CLIENTS, Integer.getInteger("warmup", mixed ? 8 : 6));
    long fromEpochMillis = System.currentTimeMillis();
    long fromNanos = System.nanoTime();
    if (mixed) {
      runClients(Integer.getInteger("clients", 6), Integer.getInteger("seconds", 10));
    } else {
      List<Future<?>> exports = new ArrayList<>();
      for (int i = Integer.getInteger("exports", 9); i > 0; i--) {
        exports.add(senders.submit(() -> send(EXPORT, System.nanoTime())));
      }
      await(exports, fromNanos + Integer.getInteger("seconds", 26) * SECOND);
    }
    long toNanos = System.nanoTime();
    running = false;
    light.join();
    senders.shutdown();
    senders.awaitTermination(300, TimeUnit.MILLISECONDS);
    return result(fromNanos, toNanos, fromEpochMillis, mixed);
  }

  private void sendLightRequests() {
    Random random = new Random(1);
    for (long due = System.nanoTime(); running; due += SECOND / RATE) {
      Schedule.sleepUntil(due);
      int id = 1 + random.nextInt(14_000);
      Call call =
          switch (random.nextInt(5)) {
            case 0 -> new Call(false, "/api/orders?size=20", "");
            case 1 -> Call.search(false, id, id + 10);
            default -> new Call(false, "/api/orders/" + id, "");
          };
      long scheduled = due;
      senders.execute(() -> send(call, scheduled));
    }
  }

  private void runClients(int count, int seconds) {
    long endNanos = System.nanoTime() + seconds * SECOND;
    List<Future<?>> clients = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Call call = HEAVY.get(i % HEAVY.size());
      clients.add(senders.submit(() -> repeat(call, endNanos)));
    }
    await(clients, endNanos + DRAIN_NANOS);
  }

  private void repeat(Call call, long endNanos) {
    while (System.nanoTime() - endNanos < 0) {
      if (!send(call, System.nanoTime())) {
        Schedule.sleepUntil(System.nanoTime() + SECOND / 10);
      }
    }
  }

  private static void await(List<Future<?>> futures, long deadlineNanos) {
    while (System.nanoTime() - deadlineNanos < 0 && !futures.stream().allMatch(Future::isDone)) {
      Schedule.sleepUntil(System.nanoTime() + SECOND / 50);
    }
  }

  /** Returns whether the answer was 200. Never retries. Only the semaphore reads the header. */
  private boolean send(Call call, long startNanos) {
    Sample sample = new Sample(call.heavy, startNanos);
    samples.add(sample);
    KeepAliveClient client = idle.pollFirst();
    if (client == null) {
      client = new KeepAliveClient(port);
    }
    try {
      client.send(call.path, call.heavy ? "X-Heavy: 1\r\n" : "", call.body);
    } catch (IOException e) {
      sample.failed = true;
      sample.shed = e instanceof KeepAliveClient.Refused;
    }
    sample.nanos = System.nanoTime() - startNanos;
    idle.addFirst(client);
    return !sample.failed;
  }

  private ResultLine result(long fromNanos, long toNanos, long fromEpochMillis, boolean mixed) {
    long now = System.nanoTime();
    List<Sample> measured =
        samples.stream().filter(s -> s.startNanos >= fromNanos && s.startNanos < toNanos).toList();
    List<Sample> light = measured.stream().filter(s -> !s.heavy).toList();
    List<Sample> heavy = measured.stream().filter(s -> s.heavy).toList();
    long done = heavy.stream().filter(s -> s.nanos > 0 && !s.failed).count();
    // A client of the mixed phase is cut off by its end, whereas an export had all the time.
    long shed = heavy.stream().filter(s -> s.shed).count();
    long failed =
        (mixed ? heavy.stream().filter(s -> s.failed).count() : heavy.size() - done) - shed;
    return new ResultLine(
            light.stream().mapToLong(s -> s.nanos > 0 ? s.nanos : now - s.startNanos).toArray(),
            done * 1e9 / (toNanos - fromNanos),
            fromEpochMillis,
            fromEpochMillis + (toNanos - fromNanos) / 1_000_000)
        .with("exports_done", done)
        .with("exports_failed", failed)
        .with("exports_shed", shed)
        .with("requests_failed", light.stream().filter(s -> s.failed).count());
  }
}
