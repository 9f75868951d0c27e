package dev.allocpacer.it.workload;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Drives an application with open-loop light requests, and with bursts of heavy ones. The arguments
 * are its port and its name. Each kind of request is sent once before the warm-up. The first burst
 * comes a second after the warm-up, and its requests are 20 ms apart.
 *
 * <p>The time that the work took is the mean of the bursts', from their first request to their last
 * answer. Properties: warmup, seconds, every (seconds between bursts), drain (seconds to wait for
 * answers at the end), and those of {@link RequestStream}.
 */
public final class BurstLoad {
  private static final long MILLI = Schedule.SECOND / 1000;
  private static final long WARM_UP_NANOS = Integer.getInteger("warmup", 6) * Schedule.SECOND;
  private static final long LENGTH_NANOS = Integer.getInteger("seconds", 18) * Schedule.SECOND;
  private static final long EVERY_NANOS = Integer.getInteger("every", 9) * Schedule.SECOND;
  private static final int DRAIN_SECONDS = Integer.getInteger("drain", 12);
  private static final int TIMEOUT_MILLIS = 25_000;

  /** One request. Times count from the end of the warm-up. Its sender alone writes to it. */
  private static final class Call {
    final RequestStream stream;
    final int number;

    /** When the request is due, or for a heavy one when its burst begins. */
    final long burstNanos;

    final long dueNanos;
    volatile long endNanos = Long.MAX_VALUE;
    volatile boolean answered;
    volatile boolean shed;

    Call(RequestStream stream, int number, long burstNanos, long dueNanos) {
      this.stream = stream;
      this.number = number;
      this.burstNanos = burstNanos;
      this.dueNanos = dueNanos;
    }
  }

  private final int port;
  private final Deque<KeepAliveClient> idle = new ConcurrentLinkedDeque<>();

  /** Written before the senders start. */
  private long zeroNanos;

  private BurstLoad(int port) {
    this.port = port;
  }

  public static void main(String[] args) throws InterruptedException {
    List<RequestStream> streams =
        RequestStream.of(args[1]).stream().filter(stream -> stream.count() > 0).toList();
    new BurstLoad(Integer.parseInt(args[0])).run(streams).print();
    System.exit(0);
  }

  private ResultLine run(List<RequestStream> streams) throws InterruptedException {
    List<Call> calls = new ArrayList<>();
    for (RequestStream stream : streams) {
      send(new Call(stream, 0, 0, 0));
      calls.addAll(schedule(stream));
    }
    calls.sort(Comparator.comparingLong(call -> call.dueNanos));
    ExecutorService senders = Executors.newCachedThreadPool();
    zeroNanos = System.nanoTime() + WARM_UP_NANOS;
    long fromEpochMillis = System.currentTimeMillis() + WARM_UP_NANOS / MILLI;
    for (Call call : calls) {
      Schedule.sleepUntil(zeroNanos + call.dueNanos);
      senders.execute(() -> send(call));
    }
    senders.shutdown();
    senders.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS);
    long endNanos = Math.max(System.nanoTime() - zeroNanos, LENGTH_NANOS);
    return result(calls.stream().filter(c -> c.dueNanos >= 0).toList(), fromEpochMillis, endNanos);
  }

  private static List<Call> schedule(RequestStream stream) {
    List<Call> calls = new ArrayList<>();
    long first = stream.heavy() ? Schedule.SECOND : -WARM_UP_NANOS;
    long step = stream.heavy() ? EVERY_NANOS : Schedule.SECOND / stream.count();
    for (long at = first; at < LENGTH_NANOS; at += step) {
      for (int i = 0; i < (stream.heavy() ? stream.count() : 1); i++) {
        calls.add(new Call(stream, calls.size() + 1, at, at + 20 * MILLI * i));
      }
    }
    return calls;
  }

  private void send(Call call) {
    KeepAliveClient client = idle.pollFirst();
    if (client == null) {
      client = new KeepAliveClient(port, TIMEOUT_MILLIS);
    }
    try {
      String path = call.stream.path().replace("{n}", Integer.toString(call.number));
      client.send(path, "Accept: */*\r\n", call.stream.json());
      call.answered = client.bodyBytes() >= call.stream.minBytes();
    } catch (IOException e) {
      call.shed = call.stream.heavy() && e instanceof KeepAliveClient.Refused;
    }
    call.endNanos = System.nanoTime() - zeroNanos;
    idle.addFirst(client);
  }

  /** A request that is still open counts with its time so far, and as an error. */
  private static ResultLine result(List<Call> calls, long fromEpochMillis, long endNanos) {
    long[] light =
        calls.stream()
            .filter(call -> !call.stream.heavy())
            .mapToLong(call -> Math.min(call.endNanos, endNanos) - call.dueNanos)
            .toArray();
    List<Call> heavy = calls.stream().filter(call -> call.stream.heavy()).toList();
    Map<Long, Long> burstNanos = new HashMap<>();
    for (Call call : heavy) {
      burstNanos.merge(
          call.burstNanos, Math.min(call.endNanos, endNanos) - call.burstNanos, Math::max);
    }
    double meanNanos = burstNanos.values().stream().mapToLong(n -> n).average().orElse(0);
    long done = heavy.stream().filter(call -> call.answered).count();
    return new ResultLine(
            light, done * 1e9 / endNanos, fromEpochMillis, fromEpochMillis + endNanos / MILLI)
        .with("result", done)
        .with("elapsed_ms", Math.round(meanNanos / MILLI))
        .with("exports_shed", heavy.stream().filter(call -> call.shed).count())
        .with("errors", calls.stream().filter(call -> !call.answered && !call.shed).count());
  }
}
