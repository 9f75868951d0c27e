package dev.allocpacer.it.workload.healthy;

import com.sun.net.httpserver.HttpServer;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Schedule;
import java.io.IOException;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A server whose reports wait long for a database while they hold nothing, and then hold their
 * result briefly. A health check, with a timeout of one second, is sent with each report. The
 * result is the number of answers. Properties: rate (a second), databaseMillis, reportMb, seconds.
 */
public final class SlowServer {
  private static final int RATE = Integer.getInteger("rate", 20);
  private static final int DATABASE_MILLIS = Integer.getInteger("databaseMillis", 2000);
  private static final int REPORT_MB = Integer.getInteger("reportMb", 24);
  private static final int SECONDS = Integer.getInteger("seconds", 15);

  private SlowServer() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    HttpServer server = Http.newServer();
    server.setExecutor(Executors.newFixedThreadPool(100));
    server.createContext("/health", exchange -> Http.answer(exchange, 204));
    server.createContext("/report", exchange -> Http.answer(exchange, report()));
    server.start();
    Job.runAfter(Duration.ofMillis(2500), () -> load(server));
  }

  /** Returns the status. */
  private static int report() {
    try {
      FieldWork.sleepMillis(DATABASE_MILLIS);
      List<byte[]> rows = Job.newRows(REPORT_MB * 1024);
      try {
        FieldWork.sleepMillis(100); // The result is sent.
      } finally {
        Reference.reachabilityFence(rows);
      }
      return 204;
    } catch (OutOfMemoryError e) {
      return 500;
    }
  }

  private static long load(HttpServer server) throws InterruptedException {
    ExecutorService clients = Executors.newCachedThreadPool();
    List<Future<Integer>> calls = new ArrayList<>();
    long startNanos = System.nanoTime();
    for (int i = 0; i < RATE * SECONDS; i++) {
      Schedule.sleepUntil(startNanos + i * Schedule.SECOND / RATE);
      calls.add(clients.submit(() -> call(server, "/report", Duration.ofSeconds(5))));
      calls.add(clients.submit(() -> call(server, "/health", Duration.ofSeconds(1))));
    }
    return Job.sum(calls);
  }

  private static int call(HttpServer server, String path, Duration timeout) throws IOException {
    Http.get(server, path, timeout);
    return 1;
  }
}
