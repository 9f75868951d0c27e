package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Schedule.SECOND;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.Supplier;

/**
 * The heavy and light clients of a large server. They start at once, and are measured after a
 * warm-up. Properties: warmup (20), seconds.
 */
public final class Clients {
  /** How long after the end a call may still be answered. */
  private static final long GRACE_NANOS = 15 * SECOND;

  /** How long after the end a client that is behind its schedule goes on sending. */
  private static final long CATCH_UP_NANOS = SECOND;

  private final long fromNanos;
  private final long toNanos;
  private final long fromEpochMillis;
  private final List<Thread> threads = new ArrayList<>();
  private final DoubleAdder operations = new DoubleAdder();
  private final AtomicInteger errors = new AtomicInteger();

  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();

  private record Request(long dueNanos, CompletableFuture<Long> answeredNanos) {}

  /** A call that returns when it is answered. */
  public interface Call {
    void send() throws IOException;
  }

  public Clients(int defaultSeconds) {
    int warmupSeconds = Integer.getInteger("warmup", 20);
    fromNanos = System.nanoTime() + warmupSeconds * SECOND;
    toNanos = fromNanos + Integer.getInteger("seconds", defaultSeconds) * SECOND;
    fromEpochMillis = System.currentTimeMillis() + warmupSeconds * 1000L;
  }

  /** Repeats a call without a pause. One that spans an edge of the window counts in proportion. */
  public void heavy(String name, double operationsPerCall, Call call) {
    start(
        name,
        () -> {
          for (long start; (start = System.nanoTime()) < toNanos; ) {
            if (succeeds(call)) {
              long end = System.nanoTime();
              long inside = Math.min(end, toNanos) - Math.max(start, fromNanos);
              operations.add(operationsPerCall * Math.max(0, inside) / (end - start));
            }
          }
        });
  }

  /** Repeats a call, and pauses after each answer. */
  public void lightWithPauses(String name, Duration pause, Call call) {
    start(
        name,
        () -> {
          for (long start; (start = System.nanoTime()) < toNanos; ) {
            CompletableFuture<Long> answer = expect(start);
            succeeds(call);
            answer.complete(System.nanoTime());
            Schedule.sleepUntil(System.nanoTime() + pause.toNanos());
          }
        });
  }

  /** Sends a call on a fixed schedule, one at a time. */
  public void light(String name, Duration interval, Call call) {
    lightAsync(name, interval, () -> CompletableFuture.completedStage(succeeds(call)));
  }

  /** Sends a call on a fixed schedule, whether or not the last one is answered. */
  public void lightAsync(String name, Duration interval, Supplier<CompletionStage<?>> call) {
    // Spreads the clients over the interval.
    long offsetNanos = threads.size() % 4 * interval.toNanos() / 4;
    start(
        name,
        () -> {
          for (long due = System.nanoTime() + offsetNanos;
              due < toNanos;
              due += interval.toNanos()) {
            Schedule.sleepUntil(due);
            if (due < fromNanos) {
              // A backlog from the warm-up is dropped.
              due = Math.min(fromNanos, System.nanoTime());
            }
            CompletableFuture<Long> answer = expect(due);
            if (System.nanoTime() < toNanos + CATCH_UP_NANOS) {
              answerWhenDone(call.get(), answer);
            } else {
              answer.complete(System.nanoTime());
            }
          }
        });
  }

  /** Waits for the end and prints the result. A request still open counts with its time so far. */
  public void printResult() throws InterruptedException {
    for (Thread thread : threads) {
      TimeUnit.NANOSECONDS.timedJoin(thread, toNanos + GRACE_NANOS - System.nanoTime());
    }
    Thread.sleep(100); // For the last asynchronous answers.
    long now = System.nanoTime();
    long[] latencies =
        requests.stream()
            .mapToLong(each -> each.answeredNanos.getNow(now) - each.dueNanos)
            .toArray();
    long nanos = toNanos - fromNanos;
    new ResultLine(
            latencies,
            operations.sum() * SECOND / nanos,
            fromEpochMillis,
            fromEpochMillis + nanos / 1_000_000)
        .with("requests", latencies.length)
        .with("errors", errors)
        .print();
  }

  private CompletableFuture<Long> expect(long dueNanos) {
    CompletableFuture<Long> answer = new CompletableFuture<>();
    if (dueNanos >= fromNanos) {
      requests.add(new Request(dueNanos, answer));
    }
    return answer;
  }

  private void answerWhenDone(CompletionStage<?> call, CompletableFuture<Long> answer) {
    // On the thread that has the answer: a pool's delay would be measured too.
    call.whenCompleteAsync(
        (value, fault) -> {
          answer.complete(System.nanoTime());
          errors.addAndGet(fault == null ? 0 : 1);
        },
        Runnable::run);
  }

  private boolean succeeds(Call call) {
    try {
      call.send();
      return true;
    } catch (Exception | OutOfMemoryError e) {
      if (errors.incrementAndGet() == 1) {
        System.err.println("the first call that failed: " + e);
      }
      return false;
    }
  }

  private void start(String name, Runnable client) {
    Thread thread = new Thread(client, name);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }
}
