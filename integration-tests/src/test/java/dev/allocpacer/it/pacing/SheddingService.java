package dev.allocpacer.it.pacing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.allocpacer.Pacing;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The recipe of docs/routes.md: a server on one pool that refuses exports under pressure. */
public final class SheddingService {
  private static final AtomicLong refused = new AtomicLong();
  private static final AtomicLong lightWaitedNanos = new AtomicLong();
  private static final Object[] cache = new Object[1_500_000];
  private static volatile Object sink;

  private SheddingService() {}

  public static void main(String[] args) throws Exception {
    Arrays.setAll(cache, i -> new byte[64]);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newFixedThreadPool(16));
    server.createContext("/export", SheddingService::export);
    server.createContext("/row", SheddingService::row);
    server.start();
    List<Callable<Void>> clients = new ArrayList<>();
    for (String path : List.of("/row", "/export", "/export", "/export", "/export")) {
      clients.add(() -> request(server.getAddress().getPort(), path));
    }
    for (Future<Void> client : Executors.newCachedThreadPool().invokeAll(clients)) {
      client.get();
    }
    System.out.printf("{\"refused\":%s,\"lightWaitedNanos\":%s}%n", refused, lightWaitedNanos);
    System.exit(0);
  }

  private static void export(HttpExchange exchange) throws IOException {
    if (Pacing.pressure() > 0.4) {
      exchange.getResponseHeaders().set("Retry-After", "1");
      answer(exchange, 429);
      return;
    }
    try (Pacing.Scope scope = Pacing.scope("export")) {
      Object[] rows = new Object[20_000];
      Arrays.setAll(rows, i -> new byte[1000]);
      sink = rows[rows.length - 1];
      exchange.getResponseHeaders().set("Paced-Millis", Long.toString(scope.waited().toMillis()));
    }
    answer(exchange, 200);
  }

  private static void row(HttpExchange exchange) throws IOException {
    Pacing.Scope scope = Pacing.scope("row");
    try (scope) {
      sink = new byte[20_000];
    }
    lightWaitedNanos.addAndGet(scope.waited().toNanos());
    answer(exchange, 200);
  }

  private static void answer(HttpExchange exchange, int status) throws IOException {
    exchange.sendResponseHeaders(status, -1);
    exchange.close();
  }

  private static Void request(int port, String path) throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + port + path);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(40);
    while (refused.get() < 100 && deadline - System.nanoTime() > 0) {
      int status = ((HttpURLConnection) uri.toURL().openConnection()).getResponseCode();
      refused.addAndGet(status == 429 ? 1 : 0);
      Thread.sleep(status == 429 ? 20 : 2);
    }
    return null;
  }
}
