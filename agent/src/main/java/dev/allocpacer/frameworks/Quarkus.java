package dev.allocpacer.frameworks;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Quarkus REST, which runs a request as a chain of handlers that may move between threads. */
final class Quarkus {
  private static final String PACKAGE = "org/jboss/resteasy/reactive/";

  private Quarkus() {}

  /** One stretch of the chain, on an event loop or a worker. */
  static final class Chain extends RouteSite {
    Chain() {
      super(Role.RUNS, PACKAGE + "common/core/AbstractResteasyReactiveContext", "run", "()V");
    }

    @Override
    Object readKey(Object context, Object[] arguments) {
      return context;
    }
  }

  /** A route is the templates of the resource's class and method, joined. */
  static final class Resource extends RouteSite {
    private static final Call TARGET = new Call("getTarget");
    private static final Call METHOD = new Call("getHttpMethod");
    private static final Call CLASS_PATH = new Call("getClassPath");
    private static final Call PATH = new Call("getPath");
    private static final Member TEMPLATE = new Member("template");
    private static final Call RESULT = new Call("getResult");
    private static final Call SUSPENDED = new Call("isSuspended");
    private static final Call ON_COMPLETION = new Call("registerCompletionCallback", Call.OWN_TYPE);
    private static final Call ABORT = new Call("abortWith", Call.OWN_TYPE);

    Resource() {
      super(
          Role.NAMES,
          PACKAGE + "server/handlers/InvocationHandler",
          "handle",
          "/ResteasyReactiveRequestContext;)V");
    }

    @Override
    @Nullable RouteName read(Object handler, Object[] arguments)
        throws ReflectiveOperationException {
      Object target = TARGET.on(arguments[0]);
      String verb = METHOD.text(target);
      // A method that only finds a sub-resource has no verb.
      if (verb == null) {
        return null;
      }
      String outer = (String) TEMPLATE.of(CLASS_PATH.on(target));
      String inner = (String) TEMPLATE.of(PATH.on(target));
      return RouteName.ofHttp(verb, JaxRs.join(Arrays.asList(outer, inner)), null, true);
    }

    @Override
    public boolean endsHandler() {
      return true;
    }

    @Override
    Object readKey(Object handler, Object[] arguments) {
      return arguments[0];
    }

    @Override
    boolean isUnanswered(Object handler, Object[] arguments, @Nullable Object nothing)
        throws ReflectiveOperationException {
      Object result = RESULT.on(arguments[0]);
      return result == null
          ? Objects.equals(SUSPENDED.on(arguments[0]), true)
          : result instanceof CompletionStage
              || result.getClass().getName().startsWith("io.smallrye.mutiny.");
    }

    @Override
    @Nullable Object listen(Object[] arguments, @Nullable Object nothing, Runnable action)
        throws ReflectiveOperationException {
      Class<?> type = classBeside(arguments[0], "jakarta.ws.rs.container.CompletionCallback");
      return ON_COMPLETION.on(arguments[0], Listener.of(type, action));
    }

    @Override
    Object refuse(@Nullable Object handler, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      ABORT.on(arguments[0], JaxRs.unavailable(arguments[0], retrySeconds));
      return true;
    }
  }
}
