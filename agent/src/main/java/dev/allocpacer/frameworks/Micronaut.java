package dev.allocpacer.frameworks;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Micronaut's HTTP server, at the method that calls a controller, on an event loop or an executor.
 * A route is the template of the controller's method.
 */
final class Micronaut extends RouteSite {
  private static final Call INFO = new Call("getRouteInfo");
  private static final Call METHOD = new Call("getHttpMethodName");
  private static final Call TEMPLATE = new Call("getUriMatchTemplate");
  private static final Call PATH = new Call("toPathString");
  private static final Call HEADER = new Call("header", CharSequence.class, CharSequence.class);

  Micronaut() {
    super(
        Role.RUNS,
        "io/micronaut/http/server/RouteExecutor",
        "executeRouteAndConvertBody",
        "/RouteMatch;Lio/micronaut/http/HttpRequest;)");
  }

  @Override
  @Nullable RouteName read(Object executor, Object[] arguments)
      throws ReflectiveOperationException {
    Object route = INFO.on(arguments[arguments.length - 2]);
    // A route for an error or a status has no template.
    if (route == null || !TEMPLATE.existsOn(route)) {
      return null;
    }
    String pattern = Objects.requireNonNull(PATH.text(TEMPLATE.on(route)));
    return RouteName.ofHttp(METHOD.text(route), pattern, null, true);
  }

  @Override
  Object refuse(@Nullable Object executor, Object[] arguments, String retrySeconds)
      throws ReflectiveOperationException {
    Object known = Objects.requireNonNull(executor);
    Object response =
        classBeside(known, "io.micronaut.http.HttpResponse")
            .getMethod("status", int.class, String.class)
            .invoke(null, UNAVAILABLE, "Service Unavailable");
    return classBeside(known, "io.micronaut.core.execution.ExecutionFlow")
        .getMethod("just", Object.class)
        .invoke(null, HEADER.on(response, RETRY_AFTER, retrySeconds));
  }
}
