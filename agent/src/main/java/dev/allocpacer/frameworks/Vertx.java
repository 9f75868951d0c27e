package dev.allocpacer.frameworks;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Vert.x, whose event loops are {@link Netty}'s. */
final class Vertx {
  /**
   * Ordered blocking work, which is the default, and a worker verticle run from one queue for each
   * verticle. A task that waited there would hold up all the others.
   */
  static final Framework FRAMEWORK =
      Framework.withSharedLoops(new Framework.Frame("vertx.core.impl.TaskQueue", "run"));

  private Vertx() {}

  /**
   * The blocking handlers of Vert.x Web, at the lambda that runs one on a worker. A route is the
   * path within its own router, since the point at which that is mounted may hold a request's
   * parameters.
   */
  static final class BlockingHandler extends RouteSite {
    private static final Call NAME = new Call("getName");
    private static final Call PATH = new Call("getPath");
    private static final Call EXACT = new Call("isExactPath");
    private static final Call REQUEST = new Call("request");
    private static final Call METHOD = new Call("method");
    private static final Call REQUEST_PATH = new Call("path");
    private static final Call RESPONSE = new Call("response");
    private static final Call HEAD_WRITTEN = new Call("headWritten");
    private static final Call STATUS = new Call("setStatusCode", int.class);
    private static final Call HEADER = new Call("putHeader", String.class, String.class);
    private static final Call END = new Call("end");

    BlockingHandler() {
      super(
          Role.RUNS,
          "io/vertx/ext/web/impl/BlockingHandlerDecorator",
          "lambda$handle$",
          "(Lio/vertx/ext/web/Route;Lio/vertx/ext/web/RoutingContext;");
    }

    @Override
    RouteName read(Object decorator, Object[] arguments) throws ReflectiveOperationException {
      Object route = arguments[0];
      Object request = REQUEST.on(arguments[1]);
      String verb = String.valueOf(METHOD.on(request));
      String path = PATH.text(route);
      if (path != null && Objects.equals(EXACT.on(route), false)) {
        return RouteName.ofHttp(verb, path + "*", REQUEST_PATH.text(request), true);
      }
      // A route without a path is named by its regular expression.
      String pattern = path != null ? path : NAME.text(route);
      return pattern != null
          ? RouteName.ofHttp(verb, pattern, null, true)
          : RouteName.ofHttp(verb, "/*", REQUEST_PATH.text(request), true);
    }

    @Override
    @Nullable Object refuse(@Nullable Object decorator, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      Object response = RESPONSE.on(arguments[1]);
      if (!Objects.equals(HEAD_WRITTEN.on(response), false)) {
        return null;
      }
      END.on(HEADER.on(STATUS.on(response, UNAVAILABLE), RETRY_AFTER, retrySeconds));
      return true;
    }
  }
}
