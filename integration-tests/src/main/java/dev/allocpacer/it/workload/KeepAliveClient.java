package dev.allocpacer.it.workload;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection on loopback, which discards the bodies. A library's client would take CPU
 * from the service under test.
 */
public final class KeepAliveClient {
  private static final String LENGTH = "Content-Length: ";
  private static final String RETRY_AFTER = "Retry-After: ";
  private static final int DEFAULT_TIMEOUT_MILLIS = 30_000;

  private final int port;
  private final int timeoutMillis;
  private final byte[] buffer = new byte[65_536];
  private @Nullable Socket socket;
  private InputStream in = InputStream.nullInputStream();

  private int connections;
  private int retrySeconds;
  private long bodyBytes;

  /** The answer was 503 with {@code Retry-After}. */
  public static final class Refused extends IOException {
    private static final long serialVersionUID = 1;

    Refused(int seconds) {
      super("retry after " + seconds + " s");
    }
  }

  public KeepAliveClient(int port) {
    this(port, DEFAULT_TIMEOUT_MILLIS);
  }

  /** The timeout applies to connecting and to each read. */
  public KeepAliveClient(int port, int timeoutMillis) {
    this.port = port;
    this.timeoutMillis = timeoutMillis;
  }

  /** Returns the length of the last answer's body. */
  public long bodyBytes() {
    return bodyBytes;
  }

  /** Returns how often it has connected. */
  public int connections() {
    return connections;
  }

  public void get(String path) throws IOException {
    send(path, "", "");
  }

  /**
   * Throws unless the status is 200. Unless that is {@link Refused}, the next call connects afresh.
   *
   * @param headers whole lines
   * @param json the body of a POST, or empty for a GET
   */
  void send(String path, String headers, String json) throws IOException {
    if (socket == null) {
      socket = new Socket();
    }
    Socket open = socket;
    boolean reusable = false;
    try {
      if (!open.isConnected()) {
        connect(open);
      }
      String head = path + " HTTP/1.1\r\nHost: localhost\r\n" + headers;
      String request =
          json.isEmpty()
              ? "GET " + head + "\r\n"
              : "POST "
                  + head
                  + "Content-Type: application/json\r\n"
                  + LENGTH
                  + json.length()
                  + "\r\n\r\n"
                  + json;
      open.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
      reusable = readResponse();
    } catch (NumberFormatException e) {
      throw new IOException("a broken response", e);
    } finally {
      if (!reusable) {
        socket = null;
        open.close();
      }
    }
    if (retrySeconds > 0) {
      throw new Refused(retrySeconds);
    }
  }

  private void connect(Socket fresh) throws IOException {
    fresh.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), timeoutMillis);
    connections++;
    fresh.setTcpNoDelay(true);
    fresh.setSoTimeout(timeoutMillis);
    in = new BufferedInputStream(fresh.getInputStream());
  }

  /** Returns whether the server keeps the connection open. */
  private boolean readResponse() throws IOException {
    String status = line();
    boolean unavailable = status.startsWith("HTTP/1.1 503");
    retrySeconds = 0;
    bodyBytes = 0;
    int length = 0;
    boolean chunked = false;
    boolean closing = false;
    for (String header = line(); !header.isEmpty(); header = line()) {
      if (header.regionMatches(true, 0, LENGTH, 0, LENGTH.length())) {
        length = Integer.parseInt(header.substring(LENGTH.length()));
      }
      if (unavailable && header.regionMatches(true, 0, RETRY_AFTER, 0, RETRY_AFTER.length())) {
        retrySeconds = Integer.parseInt(header.substring(RETRY_AFTER.length()));
      }
      chunked |= header.equalsIgnoreCase("Transfer-Encoding: chunked");
      closing |= header.equalsIgnoreCase("Connection: close");
    }
    if (retrySeconds == 0 && !status.startsWith("HTTP/1.1 200")) {
      throw new IOException(status);
    }
    skip(length);
    while (chunked) {
      int size = Integer.parseInt(line(), 16);
      skip(size);
      line();
      chunked = size > 0;
    }
    return !closing;
  }

  private void skip(int bytes) throws IOException {
    bodyBytes += bytes;
    int left = bytes;
    while (left > 0) {
      int got = in.read(buffer, 0, Math.min(left, buffer.length));
      if (got < 0) {
        throw new EOFException();
      }
      left -= got;
    }
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c; (c = in.read()) != '\n'; ) {
      if (c < 0) {
        throw new EOFException();
      }
      if (c != '\r') {
        line.append((char) c);
      }
    }
    return line.toString();
  }
}
