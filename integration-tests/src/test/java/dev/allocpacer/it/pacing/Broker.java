package dev.allocpacer.it.pacing;

import dev.allocpacer.it.safety.InAgentsJvm;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * Four handlers with a loop of their own serve two heavy clients and a light one. Prints how many
 * light requests were parked in a handler, and what all requests allocated in what time.
 */
public final class Broker {
  private static final int LIGHT_REQUESTS = 100;
  private static final LongAdder KILOBYTES = new LongAdder();
  private static final BlockingQueue<Runnable> REQUESTS = new RequestQueue();

  /** A handler borrows from this in the middle of each request. */
  private static final BlockingQueue<Object> CONNECTIONS = new ArrayBlockingQueue<>(4);

  private static volatile Object sink;

  /** Adds a layer, as libraries do. */
  private static final class RequestQueue extends ArrayBlockingQueue<Runnable> {
    private static final long serialVersionUID = 1;

    RequestQueue() {
      super(100);
    }

    @Override
    public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
      return super.poll(timeout, unit);
    }
  }

  /** Has the names of a queue, and must be left alone. */
  private static final class NoQueue {
    static Object take() {
      return "connection";
    }
  }

  private Broker() {}

  public static void main(String[] args) throws InterruptedException {
    InAgentsJvm.awaitAgent();
    long startNanos = System.nanoTime();
    for (int i = 0; i < 4; i++) {
      CONNECTIONS.add(NoQueue.take());
      start("handler-" + i, Broker::handleNext);
    }
    for (int i = 0; i < 2; i++) {
      start("client-" + i, () -> send(4000));
    }
    // Until the agent has seen what is usual here.
    while (KILOBYTES.sum() < 30_000) {
      Thread.sleep(10);
    }
    // So far every request was heavy, so the first light one is taken to be heavy too.
    send(20);
    int parked = 0;
    for (int i = 0; i < LIGHT_REQUESTS; i++) {
      parked += send(20) ? 1 : 0;
      LockSupport.parkNanos(10_000_000);
    }
    double megabytes = KILOBYTES.sum() / 1024.0;
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    System.out.printf(
        "{\"parked\":%s,\"megabytes\":%s,\"seconds\":%s}%n", parked, megabytes, seconds);
  }

  private static void start(String name, Runnable step) {
    Runnable loop =
        () -> {
          while (true) {
            step.run();
          }
        };
    Thread thread = new Thread(loop, name);
    thread.setDaemon(true);
    thread.start();
  }

  private static void handleNext() {
    try {
      Runnable request = REQUESTS.poll(300, TimeUnit.MILLISECONDS);
      if (request != null) {
        request.run();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean send(int kilobytes) {
    return CompletableFuture.supplyAsync(() -> serve(kilobytes), REQUESTS::add).join();
  }

  /** Returns whether the handler was parked while it allocated. */
  private static boolean serve(int kilobytes) {
    try {
      boolean parked = false;
      for (int half = 0; half < 2; half++) {
        CONNECTIONS.add(CONNECTIONS.take());
        long parks = InAgentsJvm.parks();
        for (int i = 0; i < kilobytes / 2; i++) {
          sink = new byte[1008];
          KILOBYTES.increment();
        }
        parked |= InAgentsJvm.parks() > parks;
      }
      return parked;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
