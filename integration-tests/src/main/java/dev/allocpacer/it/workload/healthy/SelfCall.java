package dev.allocpacer.it.workload.healthy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * A server that calls itself. An order holds 12 % of the heap while it asks the same server, with a
 * timeout of 3 s, for prices that take 8 % more. Three clients each send four orders. The result is
 * the number of bytes that they receive.
 */
public final class SelfCall {
  private static final int CLIENTS = 3;

  private final HttpServer server = Http.newServer();

  private SelfCall() throws IOException {
    server.setExecutor(Executors.newFixedThreadPool(2 * CLIENTS + 2));
    server.createContext("/order", this::order);
    server.createContext("/prices", SelfCall::prices);
    server.start();
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    SelfCall shop = new SelfCall();
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    Job.run(
        () ->
            Job.sum(Stream.generate(() -> clients.submit(shop::buy)).limit(4 * CLIENTS).toList()));
  }

  private int buy() throws IOException {
    return Http.get(server, "/order", Duration.ofSeconds(8)).length;
  }

  private void order(HttpExchange exchange) throws IOException {
    List<byte[]> lines = Job.readPages(12, 10, 10);
    byte[] prices = Http.get(server, "/prices", Duration.ofSeconds(3));
    Http.answer(exchange, new byte[prices.length + lines.size() / 1000]);
  }

  private static void prices(HttpExchange exchange) throws IOException {
    Http.answer(exchange, new byte[Job.readPages(8, 10, 10).size() / 1000]);
  }
}
