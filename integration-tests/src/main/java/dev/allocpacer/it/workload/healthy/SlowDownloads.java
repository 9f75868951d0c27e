package dev.allocpacer.it.workload.healthy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Twelve clients arrive 200 ms apart, and each takes about 1.5 s to download a file that the server
 * has built in memory. A file takes 6 % of the heap, and about eight are open at once. A health
 * check, with a timeout of one second, is sent with each. The result is the number of bytes
 * received.
 */
public final class SlowDownloads {
  private static final int CLIENTS = 12;
  private static final int READS = 30;

  private SlowDownloads() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    HttpServer server = Http.newServer();
    server.setExecutor(Executors.newFixedThreadPool(CLIENTS + 2));
    server.createContext("/health", exchange -> Http.answer(exchange, 204));
    server.createContext("/file", SlowDownloads::send);
    server.start();
    ExecutorService clients = Executors.newCachedThreadPool();
    Job.run(
        () -> {
          List<Future<? extends Number>> calls = new ArrayList<>();
          for (int i = 0; i < CLIENTS; i++) {
            calls.add(clients.submit(() -> download(server)));
            calls.add(
                clients.submit(() -> Http.get(server, "/health", Duration.ofSeconds(1)).length));
            Thread.sleep(200);
          }
          return Job.sum(calls);
        });
  }

  private static void send(HttpExchange exchange) throws IOException {
    List<byte[]> file = Job.newRows(Job.rowsIn(6));
    exchange.sendResponseHeaders(200, (long) file.size() * Job.ROW_BYTES);
    try (OutputStream body = new BufferedOutputStream(exchange.getResponseBody(), 1 << 16)) {
      for (byte[] row : file) {
        body.write(row);
      }
    }
  }

  private static long download(HttpServer server) throws IOException, InterruptedException {
    byte[] buffer = new byte[1 << 16];
    long bytesPerRead = (long) Job.rowsIn(6) * Job.ROW_BYTES / READS;
    long received = 0;
    try (InputStream body = Http.open(server, "/file", Duration.ofSeconds(3))) {
      for (int got; (got = body.read(buffer)) > 0; received += got) {
        if ((received + got) / bytesPerRead > received / bytesPerRead) {
          Thread.sleep(50);
        }
      }
    }
    return received;
  }
}
