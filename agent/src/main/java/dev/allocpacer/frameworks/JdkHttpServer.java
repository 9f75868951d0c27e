package dev.allocpacer.frameworks;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JDK's HTTP server, where a route is a context's path. Its authenticator has run. */
final class JdkHttpServer extends RouteSite {
  static final String SERVER = "sun/net/httpserver/ServerImpl";

  private static final Call METHOD = new Call("getRequestMethod");
  private static final Call CONTEXT = new Call("getHttpContext");
  private static final Call URI = new Call("getRequestURI");
  private static final Call PATH = new Call("getPath");
  private static final Call HEADERS = new Call("getResponseHeaders");
  private static final Call SET = new Call("set", String.class, String.class);
  private static final Call SEND = new Call("sendResponseHeaders", int.class, long.class);
  private static final long NO_BODY = -1;

  JdkHttpServer() {
    super(Role.RUNS, SERVER + "$Exchange$LinkHandler", "handle", "(L");
  }

  @Override
  @Nullable RouteName read(Object link, Object[] arguments) throws ReflectiveOperationException {
    Object exchange = arguments[0];
    String context = Objects.requireNonNull(PATH.text(CONTEXT.on(exchange)));
    return RouteName.ofHttp(METHOD.text(exchange), context, PATH.text(URI.on(exchange)), true);
  }

  @Override
  Object refuse(@Nullable Object link, Object[] arguments, String retrySeconds)
      throws ReflectiveOperationException {
    SET.on(HEADERS.on(arguments[0]), RETRY_AFTER, retrySeconds);
    // An answer without a body ends the exchange.
    SEND.on(arguments[0], UNAVAILABLE, NO_BODY);
    return true;
  }
}
