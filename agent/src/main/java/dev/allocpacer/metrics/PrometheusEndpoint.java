package dev.allocpacer.metrics;

import dev.allocpacer.log.Log;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Listens for scrapes. The JDK's HTTP server will not do: it may be absent, its first use fixes its
 * settings for the application too, and it starts threads that could be made to wait.
 */
final class PrometheusEndpoint implements Exporter {
  /** Beyond this the oldest is dropped, so clients that hang cannot keep a scraper out. */
  static final int MOST_CONNECTIONS = 8;

  private static final long RETRY_MILLIS = 200;

  private final InetSocketAddress address;
  private final Meters meters;
  private final Log log;
  private final Deque<ExporterThread> exchanges = new ArrayDeque<>();
  private @Nullable PrometheusText text;
  private boolean warned;

  /** The address is looked up later, on the exporter's thread. */
  PrometheusEndpoint(InetSocketAddress address, Meters meters, Log log) {
    this.address = address;
    this.meters = meters;
    this.log = log;
  }

  @Override
  public void export() throws IOException, InterruptedException {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      if (bind(server)) {
        while (server.isOpen()) {
          acceptOne(server);
        }
      }
    } finally {
      exchanges.forEach(Thread::interrupt);
      Thread.interrupted();
      exchanges.forEach(ExporterThread::awaitEnd);
    }
  }

  private boolean bind(ServerSocketChannel server) throws IOException {
    String host = address.getHostString();
    try {
      server.setOption(StandardSocketOptions.SO_REUSEADDR, true);
      server.socket().bind(new InetSocketAddress(host, address.getPort()));
    } catch (IOException e) {
      if (server.isOpen()) {
        log.warn(
            "prometheus: cannot listen on %s:%s (%s); pacing goes on without the endpoint"
                .formatted(host, address.getPort(), e.getMessage()));
      }
      return false;
    }
    log.info("prometheus: serving /metrics on " + host + ":" + server.socket().getLocalPort());
    return true;
  }

  private void acceptOne(ServerSocketChannel server) throws IOException, InterruptedException {
    SocketChannel client = null;
    try {
      client = server.accept();
      exchanges.removeIf(exchange -> !exchange.isAlive());
      if (exchanges.size() == MOST_CONNECTIONS) {
        exchanges.remove().interrupt();
      }
      ExporterThread exchange =
          new ExporterThread("scrape", new Exchange(client, this::scrape), log);
      exchange.start();
      exchanges.add(exchange);
    } catch (IOException | OutOfMemoryError shortage) {
      // Descriptors, threads or heap may come back. If we are closing, the sleep is interrupted.
      if (client != null) {
        client.close();
      }
      Thread.sleep(RETRY_MILLIS);
    }
  }

  /** Loads Micrometer at the first scrape, long after start-up. Returns null on a fault. */
  private synchronized @Nullable String scrape() {
    try {
      if (text == null) {
        text = new PrometheusText(meters);
      }
      return text.scrape();
    } catch (RuntimeException | LinkageError | OutOfMemoryError fault) {
      if (!warned) {
        warned = true;
        log.warn("prometheus: a scrape failed: " + fault);
      }
      return null;
    }
  }
}
