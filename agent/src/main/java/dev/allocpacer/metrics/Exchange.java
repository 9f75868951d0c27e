package dev.allocpacer.metrics;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its answer. Nothing that the client sent is ever repeated or logged. */
final class Exchange implements Exporter {
  private static final int LONGEST_HEAD = 16 << 10;
  private static final int SILENCE_MILLIS = 10_000;
  private static final String PLAIN = "text/plain; charset=utf-8";

  private final SocketChannel client;
  private final Supplier<@Nullable String> metrics;

  Exchange(SocketChannel client, Supplier<@Nullable String> metrics) {
    this.client = client;
    this.metrics = metrics;
  }

  @Override
  public void export() {
    try (client) {
      client.socket().setSoTimeout(SILENCE_MILLIS);
      answer(requestLine().split(" ", -1));
    } catch (IOException | OutOfMemoryError lost) {
      // The scraper sees a failed scrape and tries again.
    }
  }

  /** Reads the whole head, or closing would reset the connection. Empty if it is too long. */
  private String requestLine() throws IOException {
    InputStream in = new BufferedInputStream(client.socket().getInputStream());
    StringBuilder head = new StringBuilder();
    for (int read = 0, c; read < LONGEST_HEAD && (c = in.read()) >= 0; read++) {
      if (c == '\n' && !head.isEmpty() && head.charAt(head.length() - 1) == '\n') {
        return head.substring(0, head.indexOf("\n"));
      }
      if (c != '\r') {
        head.append((char) c);
      }
    }
    return "";
  }

  private void answer(String[] request) throws IOException {
    boolean withBody = !request[0].equals("HEAD");
    if (request.length != 3) {
      send("400 Bad Request", PLAIN, "This is not an HTTP request.\n", withBody);
    } else if (withBody && !request[0].equals("GET")) {
      send("405 Method Not Allowed", PLAIN, "Use GET.\n", true);
    } else if (!request[1].equals("/metrics") && !request[1].startsWith("/metrics?")) {
      send("404 Not Found", PLAIN, "The metrics are at /metrics.\n", withBody);
    } else {
      String text = metrics.get();
      if (text == null) {
        send("500 Internal Server Error", PLAIN, "See the JVM's stderr.\n", withBody);
      } else {
        send("200 OK", PrometheusText.CONTENT_TYPE, text, withBody);
      }
    }
  }

  private void send(String status, String type, String text, boolean withBody) throws IOException {
    byte[] body = text.getBytes(StandardCharsets.UTF_8);
    String head =
        String.join(
            "\r\n",
            "HTTP/1.1 " + status,
            "Content-Type: " + type,
            "Content-Length: " + body.length,
            "Allow: GET, HEAD",
            "Connection: close",
            "\r\n");
    OutputStream out = client.socket().getOutputStream();
    out.write(head.getBytes(StandardCharsets.US_ASCII));
    if (withBody) {
      out.write(body);
    }
  }
}
