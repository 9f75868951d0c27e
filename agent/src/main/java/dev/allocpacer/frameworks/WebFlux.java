package dev.allocpacer.frameworks;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Spring WebFlux, where a route is the pattern of a controller's method or a router function. */
final class WebFlux {
  private static final String DISPATCHER = "org/springframework/web/reactive/DispatcherHandler";

  private WebFlux() {}

  /** Reactor Netty's event loop delivers a request's head, or a part of its body. */
  static final class Delivery extends RouteSite {
    Delivery() {
      super(Role.RUNS, "reactor/netty/http/server/HttpServerOperations", "onInboundNext", ")V");
    }

    @Override
    Object readKey(Object operations, Object[] arguments) {
      return operations;
    }
  }

  /** The handler is chosen. It runs when the result is subscribed to, which ends the response. */
  static final class Handler extends RouteSite {
    private static final String PATTERN =
        "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern";
    private static final Call ATTRIBUTE = new Call("getAttribute", String.class);
    private static final Call REQUEST = new Call("getRequest");
    private static final Call METHOD = new Call("getMethod");
    private static final Call PATH = new Call("getPath");
    private static final Call DELEGATE = new Call("getDelegate");
    private static final Call NATIVE = new Call("getNativeRequest");
    private static final Call RESPONSE = new Call("getResponse");
    private static final Call STATUS = new Call("setRawStatusCode", Integer.class);
    private static final Call HEADERS = new Call("getHeaders");
    private static final Call SET = new Call("set", String.class, String.class);
    private static final Call FINALLY = new Call("doFinally", Consumer.class);

    private record Answered(Runnable action) implements Consumer<Object> {
      @Override
      public void accept(Object signal) {
        action.run();
      }
    }

    Handler() {
      super(Role.NAMES, DISPATCHER, "handleRequestWith", ")Lreactor/core/publisher/Mono;");
    }

    @Override
    RouteName read(Object dispatcher, Object[] arguments) throws ReflectiveOperationException {
      Object request = REQUEST.on(arguments[0]);
      String verb = String.valueOf(METHOD.on(request));
      Object pattern = ATTRIBUTE.on(arguments[0], PATTERN);
      return pattern != null
          ? RouteName.ofHttp(verb, pattern.toString(), null, true)
          : RouteName.ofHttp(verb, "/**", String.valueOf(PATH.on(request)), true);
    }

    /** Only a body makes the server come back to a request. */
    @Override
    @Nullable Object readKey(Object dispatcher, Object[] arguments)
        throws ReflectiveOperationException {
      Object request = REQUEST.on(arguments[0]);
      if (String.valueOf(METHOD.on(request)).equals("GET")) {
        return null;
      }
      while (request != null && DELEGATE.existsOn(request)) {
        request = DELEGATE.on(request);
      }
      return NATIVE.on(request);
    }

    @Override
    boolean isUnanswered(Object dispatcher, Object[] arguments, @Nullable Object result) {
      return result != null;
    }

    @Override
    @Nullable Object listen(Object[] arguments, @Nullable Object result, Runnable action)
        throws ReflectiveOperationException {
      return FINALLY.on(result, new Answered(action));
    }

    @Override
    @Nullable Object refuse(@Nullable Object dispatcher, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      Object empty =
          classBeside(Objects.requireNonNull(dispatcher), "reactor.core.publisher.Mono")
              .getMethod("empty")
              .invoke(null);
      Object response = RESPONSE.on(arguments[0]);
      if (!Objects.equals(STATUS.on(response, UNAVAILABLE), true)) {
        return null;
      }
      SET.on(HEADERS.on(response), RETRY_AFTER, retrySeconds);
      return empty;
    }
  }
}
