package dev.allocpacer.it.workload;

import java.util.List;

/**
 * One kind of request of a {@link BurstLoad}.
 *
 * @param path in which {@code {n}} becomes a counter
 * @param json the body of a POST, or empty for a GET
 * @param minBytes a shorter answer is an error, as when GraphQL reports one with status 200
 * @param heavy whether the requests come in bursts
 * @param count requests in each burst, or light requests a second
 */
record RequestStream(String path, String json, int minBytes, boolean heavy, int count) {
  /** Returns the streams of an application. */
  static List<RequestStream> of(String application) {
    return switch (application) {
      case "graphql-orders" -> graphQl();
      case "quarkus-thumbnails" ->
          List.of(
              light("/photos/{n}", Integer.getInteger("rate", 40)),
              light("/photos/small/thumbnail", Integer.getInteger("smallRate", 10)),
              light("/photos/{n}/related", Integer.getInteger("leakRate", 0)),
              bursts("/photos/huge/thumbnail", 10));
      case "webflux-report" ->
          List.of(
              light("/payments/{n}", Integer.getInteger("rate", 50)),
              bursts("/statement?size=1000&pages=" + Integer.getInteger("pages", 300), 8));
      case "coroutines-report", "micronaut-report" ->
          List.of(
              light("/api/light/{n}", Integer.getInteger("rate", 50)), bursts("/api/report", 12));
      default -> throw new IllegalArgumentException("no load for " + application);
    };
  }

  private static List<RequestStream> graphQl() {
    String one = query("OneOrder", "order(id: 7) { id customer lines { sku quantity } }");
    String all =
        query(
            "AllOrders",
            "orders(first: %d) { id customer notes lines { sku description } }"
                .formatted(Integer.getInteger("orders", 10_000)));
    return List.of(
        new RequestStream("/graphql", one, 140, false, Integer.getInteger("rate", 50)),
        new RequestStream("/graphql", all, 100_000, true, Integer.getInteger("burst", 8)));
  }

  private static String query(String name, String selection) {
    return "{\"operationName\":\"%s\",\"query\":\"query %s { %s }\"}"
        .formatted(name, name, selection);
  }

  private static RequestStream light(String path, int perSecond) {
    return new RequestStream(path, "", 0, false, perSecond);
  }

  private static RequestStream bursts(String path, int usualCount) {
    return new RequestStream(path, "", 0, true, Integer.getInteger("burst", usualCount));
  }
}
