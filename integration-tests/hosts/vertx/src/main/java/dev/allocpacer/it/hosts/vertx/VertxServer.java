package dev.allocpacer.it.hosts.vertx;

import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;

/**
 * Serves JSON on four event loops, beside a cache. Properties: liveMb, rows, lookupRows.
 *
 * <pre>
 * /ping          light, on an event loop
 * /lookup        light, on the worker pool
 * /export-loop   heavy, on an event loop
 * /export        heavy, on the worker pool
 * </pre>
 */
public final class VertxServer extends VerticleBase {
  private static final int ROWS = Integer.getInteger("rows", 12_000);
  private static final int LOOKUP_ROWS = Integer.getInteger("lookupRows", 50);
  private static final int PING_ROWS = 3;

  /** A negative port is a free one that all instances share. */
  private static final int SHARED_PORT = -1;

  /** Each entry takes 128 bytes with its header and its reference. */
  private static final Object[] cache = new Object[Integer.getInteger("liveMb", 120) * 8192];

  private static volatile int port;

  public static void main(String[] args) {
    Arrays.setAll(cache, i -> new byte[108]);
    System.setProperty("vertx.disableDnsResolver", "true");
    System.setProperty("vertx.disableFileCPResolving", "true");
    Vertx.vertx().deployVerticle(VertxServer::new, new DeploymentOptions().setInstances(4)).await();
    System.out.println("port=" + port);
  }

  @Override
  public Future<?> start() {
    return vertx
        .createHttpServer()
        .requestHandler(this::handle)
        .listen(SHARED_PORT, "127.0.0.1")
        .onSuccess(server -> port = server.actualPort());
  }

  private void handle(HttpServerRequest request) {
    switch (request.path()) {
      case "/ping" -> request.response().end(export(PING_ROWS));
      case "/export-loop" -> request.response().end(export(ROWS));
      case "/lookup" -> exportOnWorker(request, LOOKUP_ROWS);
      default -> exportOnWorker(request, ROWS);
    }
  }

  private void exportOnWorker(HttpServerRequest request, int rows) {
    vertx
        .executeBlocking(() -> export(rows), false)
        .onSuccess(body -> request.response().end(body))
        .onFailure(fault -> request.response().setStatusCode(500).end(fault.toString()));
  }

  /** Returns only the document's length, which spares the client's share of the processors. */
  private static Buffer export(int rows) {
    JsonArray all = new JsonArray();
    for (int i = 0; i < rows; i++) {
      all.add(
          new JsonObject()
              .put("id", i)
              .put("name", "customer-" + i)
              .put("amount", i * 15L)
              .put("tags", new JsonArray().add("t" + i % 7)));
    }
    return Buffer.buffer(Integer.toString(all.toBuffer().length()));
  }
}
