package dev.allocpacer.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.log.Log;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class PrometheusEndpointTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
  private ExporterThread thread;
  private int port;

  @BeforeEach
  void listenWithSnapshotsThatFail() throws InterruptedException {
    Log log = new Log(Log.Level.INFO, lines::add);
    Meters meters =
        new Meters(
            () -> {
              throw new IllegalStateException("no snapshot");
            });
    thread =
        new ExporterThread(
            "prometheus",
            new PrometheusEndpoint(new InetSocketAddress(LOOPBACK, 0), meters, log),
            log);
    thread.start();
    port = Integer.parseInt(lines.take().replaceAll(".*:", ""));
  }

  @AfterEach
  void stop() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }

  @ParameterizedTest
  @CsvSource({
    "GET / HTTP/1.1,404",
    "GET /metricsx HTTP/1.1,404",
    "POST /metrics HTTP/1.1,405",
    "hello,400"
  })
  void whatIsNoScrapeGetsItsStatusAndNoLogLine(String request, String status) throws IOException {
    assertThat(ask(request)).startsWith("HTTP/1.1 " + status);
    assertThat(lines).isEmpty();
  }

  @Test
  void aFaultFailsEachScrapeButIsLoggedOnce() throws IOException {
    assertThat(ask("GET /metrics HTTP/1.1")).startsWith("HTTP/1.1 500");
    assertThat(ask("HEAD /metrics?a=b HTTP/1.1")).startsWith("HTTP/1.1 500").endsWith("\r\n\r\n");
    assertThat(lines).singleElement().asString().contains("no snapshot");
  }

  @Test
  void silentClientsKeepNobodyOutAndClosingDropsThemAndFreesThePort() throws Exception {
    List<Socket> silent = new ArrayList<>();
    for (int i = 0; i < 2 * PrometheusEndpoint.MOST_CONNECTIONS; i++) {
      silent.add(new Socket(LOOPBACK, port));
    }
    assertThat(ask("GET / HTTP/1.1")).startsWith("HTTP/1.1 404");

    stop();

    for (Socket socket : silent) {
      try (socket) {
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    }
    try (ServerSocket again = new ServerSocket(port, 1, LOOPBACK)) {
      assertThat(again.isBound()).isTrue();
    }
    assertThat(lines).isEmpty();
  }

  private String ask(String request) throws IOException {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      socket
          .getOutputStream()
          .write((request + "\r\nHost: x\r\n\r\n").getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
