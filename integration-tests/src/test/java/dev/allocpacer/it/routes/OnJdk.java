package dev.allocpacer.it.routes;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;

public final class OnJdk {
  private OnJdk() {}

  public static int start(String name) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server = HttpServer.create(new InetSocketAddress(Servers.HOST, 0), 0);
    server.createContext("/" + name + "/light/", OnJdk::serve);
    server.createContext("/" + name + "/heavy", OnJdk::serve);
    server.setExecutor(Executors.newFixedThreadPool(Servers.THREADS));
    server.start();
    return server.getAddress().getPort();
  }

  private static void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = Work.at(exchange.getRequestURI().getPath()).getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
