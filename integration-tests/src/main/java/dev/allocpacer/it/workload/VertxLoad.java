package dev.allocpacer.it.workload;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Drives the Vert.x server, whose port is the first argument. The second says where exports run:
 * {@code worker}, {@code loop} or {@code both}. Half of the light requests run on an event loop and
 * half on the worker pool. An operation is one export. Properties: threads, and those of {@link
 * Clients}.
 */
public final class VertxLoad {
  private static final int CONNECTIONS_PER_PATH = 4;
  private static final int LOOP_CLIENTS_OF_BOTH = 2;

  private VertxLoad() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int port = Integer.parseInt(args[0]);
    Clients clients = new Clients(10);
    // Vert.x deals connections to its loops in turn, so they are opened in a fixed order.
    for (String path : List.of("/ping", "/lookup")) {
      for (int i = 0; i < CONNECTIONS_PER_PATH; i++) {
        clients.light(path, Duration.ofMillis(40), connect(port, path));
      }
    }
    for (int i = 0; i < Integer.getInteger("threads", 6); i++) {
      boolean onLoop =
          args[1].equals("loop") || (args[1].equals("both") && i < LOOP_CLIENTS_OF_BOTH);
      clients.heavy("export", 1, connect(port, onLoop ? "/export-loop" : "/export"));
    }
    clients.printResult();
  }

  private static Clients.Call connect(int port, String path) throws IOException {
    KeepAliveClient client = new KeepAliveClient(port);
    client.get("/ping");
    return () -> client.get(path);
  }
}
