package dev.allocpacer.it.workload.healthy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;

/** The JDK's HTTP server and client, on loopback. */
final class Http {
  private Http() {}

  /** Returns a server on a free port, which is yet to be started. */
  static HttpServer newServer() throws IOException {
    return HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
  }

  /** Sends a status with no body. */
  static void answer(HttpExchange exchange, int status) throws IOException {
    exchange.sendResponseHeaders(status, -1);
    exchange.close();
  }

  static void answer(HttpExchange exchange, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  /** Sends a GET and returns the body. Throws on a timeout, and on a status of 400 or more. */
  static InputStream open(HttpServer server, String path, Duration timeout) throws IOException {
    URI uri = URI.create("http://localhost:" + server.getAddress().getPort() + path);
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    connection.setReadTimeout((int) timeout.toMillis());
    return connection.getInputStream();
  }

  /** Like {@link #open}, but reads the whole body. */
  static byte[] get(HttpServer server, String path, Duration timeout) throws IOException {
    try (InputStream body = open(server, path, timeout)) {
      return body.readAllBytes();
    }
  }
}
