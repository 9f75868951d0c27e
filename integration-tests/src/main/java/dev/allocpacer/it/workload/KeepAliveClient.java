package dev.allocpacer.it.workload;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection on loopback, which discards the bodies. A library's client would take CPU
 * from the service under test.
 */
final class KeepAliveClient {
  private static final String LENGTH = "Content-Length: ";

  private final int port;
  private final byte[] buffer = new byte[65_536];
  private @Nullable Socket socket;
  private InputStream in = InputStream.nullInputStream();

  KeepAliveClient(int port) {
    this.port = port;
  }

  /** Throws unless the status is 200, and the next call then connects afresh. */
  void get(String path) throws IOException {
    if (socket == null) {
      socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream());
    }
    Socket open = socket;
    try {
      String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
      open.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
      readResponse();
    } catch (IOException e) {
      socket = null;
      open.close();
      throw e;
    }
  }

  private void readResponse() throws IOException {
    String status = line();
    if (!status.startsWith("HTTP/1.1 200")) {
      throw new IOException(status);
    }
    int left = 0;
    for (String header = line(); !header.isEmpty(); header = line()) {
      if (header.startsWith(LENGTH)) {
        left = Integer.parseInt(header.substring(LENGTH.length()));
      }
    }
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
