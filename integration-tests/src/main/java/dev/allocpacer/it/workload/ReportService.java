package dev.allocpacer.it.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * An order service on Jetty, H2 and Jackson, whose light and heavy requests share one pool. {@link
 * Load} drives it. The argument names a file for its port. Properties: rows, threads, conns.
 *
 * <pre>
 * /row?id=N            one order (light)
 * /touch?id=N          update one order, then return it (light, needs the row lock)
 * /export?from=N&amp;n=M   M orders as one JSON tree (heavy); lock=1 holds their row locks meanwhile
 * </pre>
 */
public final class ReportService extends Handler.Abstract {
  private static final int CHUNK_BYTES = 65_536;

  private final ObjectMapper json = new ObjectMapper();
  private final Orders orders;

  private ReportService() throws SQLException {
    orders = new Orders(json);
  }

  public static void main(String[] args) throws Exception {
    ReportService service = new ReportService();
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    System.out.println("live_mb=" + ((runtime.totalMemory() - runtime.freeMemory()) >> 20));

    int threads = Integer.getInteger("threads", 32);
    QueuedThreadPool pool = new QueuedThreadPool(threads, threads);
    pool.setName("request");
    Server server = new Server(pool);
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(1024);
    connector.setIdleTimeout(120_000);
    server.addConnector(connector);
    server.setHandler(service);
    server.start();
    Files.writeString(Path.of(args[0]), connector.getLocalPort() + "\n");
    System.out.println("port=" + connector.getLocalPort());
    server.join();
  }

  @Override
  public boolean handle(Request request, Response response, Callback done)
      throws SQLException, IOException {
    Fields query = Request.extractQueryParameters(request);
    JsonNode body =
        switch (Request.getPathInContext(request)) {
          case "/row" -> orders.row(number(query, "id"), false);
          case "/touch" -> orders.row(number(query, "id"), true);
          case "/export" ->
              orders.export(
                  number(query, "from"), number(query, "n"), "1".equals(query.getValue("lock")));
          default -> null;
        };
    if (body == null) {
      return false;
    }
    byte[] bytes = json.writeValueAsBytes(body);
    response
        .getHeaders()
        .put(HttpHeader.CONTENT_TYPE, "application/json")
        .put(HttpHeader.CONTENT_LENGTH, bytes.length);
    try (OutputStream out = Content.Sink.asOutputStream(response)) {
      for (int at = 0; at < bytes.length; at += CHUNK_BYTES) {
        out.write(bytes, at, Math.min(CHUNK_BYTES, bytes.length - at));
      }
    }
    done.succeeded();
    return true;
  }

  private static int number(Fields query, String name) {
    return Integer.parseInt(query.getValue(name));
  }
}
