package dev.allocpacer.it.cost;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Times a pool's empty jobs, first by themselves and then as the pieces of a request. */
final class EmptyTasks {
  private static final int JOBS = 500_000;
  private static final int ROUNDS = 6;
  private static final ExecutorService POOL = Executors.newFixedThreadPool(1);

  private static volatile double bestNanos;

  public static void main(String[] args) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/chain",
        exchange -> {
          timeChains();
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.setExecutor(Executors.newFixedThreadPool(1));
    server.start();
    // The agent reads routes once the application has started.
    Thread.sleep(2000);
    timeChains();
    double jobNanos = bestNanos;
    URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/chain")
        .toURL()
        .openConnection(Proxy.NO_PROXY)
        .getInputStream()
        .close();
    System.out.println("{\"a job, ns\":" + jobNanos + ",\"a piece, ns\":" + bestNanos + "}");
    System.exit(0);
  }

  private static void timeChains() {
    bestNanos = Double.POSITIVE_INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
      CountDownLatch done = new CountDownLatch(1);
      long start = System.nanoTime();
      chain(JOBS, done);
      try {
        done.await();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
      bestNanos = Math.min(bestNanos, (double) (System.nanoTime() - start) / JOBS);
    }
  }

  /** Each job submits the next, so that the pool's thread never parks. */
  private static void chain(int left, CountDownLatch done) {
    POOL.execute(left == 0 ? done::countDown : () -> chain(left - 1, done));
  }
}
