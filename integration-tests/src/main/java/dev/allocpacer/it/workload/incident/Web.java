package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.named;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.KeepAliveClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;

/**
 * The JDK's HTTP server on loopback, with a fixed pool and its clients. A health probe calls it
 * five times a second. A call that fails, and a probe that takes a second, count as errors.
 */
final class Web {
  static final byte[] OK = text("ok");

  private static final int PROBE_TIMEOUT_MILLIS = 1000;
  private static final int USER_TIMEOUT_MILLIS = 30_000;

  /** Returns the body of the answer. */
  interface Handler {
    byte[] handle(HttpExchange exchange) throws Exception;
  }

  /** One connection, which stands for another machine. */
  final class Client {
    private final KeepAliveClient connection;
    private final int timeoutMillis;

    private Client(int timeoutMillis) {
      this.timeoutMillis = timeoutMillis;
      connection = new KeepAliveClient(server.getAddress().getPort(), timeoutMillis);
    }

    /** Returns whether the answer was 200 and came in time. */
    boolean get(String path) {
      long startNanos = System.nanoTime();
      try {
        connection.get(path);
        if (System.nanoTime() - startNanos > timeoutMillis * 1_000_000L) {
          throw new IOException("the answer to " + path + " came too late");
        }
        return true;
      } catch (IOException e) {
        work.onError(e);
        return false;
      }
    }

    /** Counts a good answer as a batch operation. */
    void getAndCount(String path) {
      if (get(path)) {
        work.countOperation();
      }
    }
  }

  private final FieldWork work;
  private final HttpServer server;

  Web(FieldWork work, int workers) throws IOException {
    this.work = work;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.setExecutor(Executors.newFixedThreadPool(workers, named("http")));
    route("/health", exchange -> OK);
    server.start();
    Client prober = new Client(PROBE_TIMEOUT_MILLIS);
    work.loop(
        "prober",
        1,
        () -> {
          sleepMillis(200);
          prober.get("/health");
        });
  }

  static byte[] text(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  void route(String path, Handler handler) {
    server.createContext(path, exchange -> answer(exchange, handler));
  }

  Client newClient() {
    return new Client(USER_TIMEOUT_MILLIS);
  }

  /** Starts users who each ask for a path, pause, and ask again. Their answers are operations. */
  @SuppressWarnings("ThreadLocalUsage") // Each call starts threads of its own.
  void startUsers(int count, String path, long pauseMillis) {
    ThreadLocal<Client> own = ThreadLocal.withInitial(this::newClient);
    work.loop(
        "user",
        count,
        () -> {
          own.get().getAndCount(path);
          sleepMillis(pauseMillis);
        });
  }

  private void answer(HttpExchange exchange, Handler handler) throws IOException {
    try (exchange) {
      int status = 500;
      byte[] body = OK;
      try {
        body = handler.handle(exchange);
        status = 200;
      } catch (OutOfMemoryError | ExecutionException e) {
        work.onOutOfMemory();
      } catch (Exception e) {
        work.onError(e);
      }
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
