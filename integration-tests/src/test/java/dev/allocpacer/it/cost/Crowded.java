package dev.allocpacer.it.cost;

import com.sun.net.httpserver.HttpServer;
import dev.allocpacer.Pacing;
import dev.allocpacer.it.safety.InAgentsJvm;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Takes {@code routes}, {@code threads} or {@code queued}, a count and a time. It makes that many,
 * prints the share of a core that the agent's threads then take, and stays until it is ended.
 */
final class Crowded {
  private static final long SECOND = 1_000_000_000;

  public static void main(String[] args) throws Exception {
    InAgentsJvm.awaitAgent();
    int count = Integer.parseInt(args[1]);
    switch (args[0]) {
      case "routes" -> visitRoutes(count);
      case "threads" -> start(count, Crowded::allocateLightly);
      default -> start(count, Crowded::queue);
    }
    long millis = Long.parseLong(args[2]);
    Thread.sleep(millis);
    List<Thread> ours =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("allocpacer-"))
            .toList();
    long cpuBefore = cpuNanos(ours);
    long start = System.nanoTime();
    Thread.sleep(millis);
    System.out.println("cpu " + 100.0 * (cpuNanos(ours) - cpuBefore) / (System.nanoTime() - start));
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void visitRoutes(int count) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newFixedThreadPool(2));
    server.start();
    // The agent reads routes once the application has started.
    Thread.sleep(2000);
    for (int i = 0; i < count; i++) {
      server.createContext(
          "/page" + i + "/",
          exchange -> {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
          });
      URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/page" + i + "/")
          .toURL()
          .openConnection(Proxy.NO_PROXY)
          .getInputStream()
          .close();
    }
  }

  private static void start(int count, Runnable body) {
    for (int i = 0; i < count; i++) {
      new Thread(body, "worker-" + i).start();
    }
  }

  private static void allocateLightly() {
    while (true) {
      InAgentsJvm.sink = new byte[32 << 10];
      LockSupport.parkNanos(SECOND);
    }
  }

  /** With {@code max-concurrent=export:1}, all but one wait before their first array. */
  @SuppressWarnings("try")
  private static void queue() {
    try (Pacing.Scope unused = Pacing.scope("export")) {
      while (true) {
        InAgentsJvm.sink = new byte[16 << 20];
        LockSupport.parkNanos(SECOND);
      }
    }
  }

  private static long cpuNanos(List<Thread> threads) {
    return threads.stream()
        .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
        .sum();
  }
}
