package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Jersey, whose servlet never calls the {@code service} method that it overrides. */
final class Jersey {
  private static final String SERVLET = "org/glassfish/jersey/servlet/ServletContainer";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(SERVLET, "service", Servlets.JAVAX_SERVICE, Event.REQUEST),
              new Advised(SERVLET, "service", Servlets.JAKARTA_SERVICE, Event.REQUEST)),
          List.of(),
          List.of());

  private Jersey() {}

  /** A route is the templates that led to a resource method, joined. */
  static final class Resource extends RouteSite {
    private static final Call REQUEST = new Call("request");
    private static final Call METHOD = new Call("getMethod");
    private static final Call URI_INFO = new Call("getUriInfo");
    private static final Call TEMPLATES = new Call("getMatchedTemplates");
    private static final Call TEMPLATE = new Call("getTemplate");
    private static final Call HEADER = new Call("header", String.class, Object.class);
    private static final Call BUILD = new Call("build");

    Resource() {
      super(
          Role.NAMES,
          "org/glassfish/jersey/server/model/ResourceMethodInvoker",
          "apply",
          "RequestProcessingContext;)");
    }

    @Override
    @Nullable RouteName read(Object invoker, Object[] arguments)
        throws ReflectiveOperationException {
      Object request = REQUEST.on(arguments[0]);
      if (!(TEMPLATES.on(URI_INFO.on(request)) instanceof List<?> innermostFirst)) {
        return null;
      }
      StringBuilder pattern = new StringBuilder();
      for (int i = innermostFirst.size() - 1; i >= 0; i--) {
        String part = Objects.requireNonNull(TEMPLATE.text(innermostFirst.get(i)));
        if (!part.isEmpty() && !part.equals("/")) {
          pattern.append(part.startsWith("/") ? "" : "/");
          pattern.append(part, 0, part.length() - (part.endsWith("/") ? 1 : 0));
        }
      }
      return RouteName.ofHttp(METHOD.text(request), pattern.toString(), null, true);
    }

    @Override
    public boolean endsHandler() {
      return true;
    }

    /** An exception would pass through the application's mappers. */
    @Override
    @Nullable Object refuse(@Nullable Object invoker, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      Class<?> result =
          Class.forName(
              "org.glassfish.jersey.server.ContainerResponse",
              true,
              arguments[0].getClass().getClassLoader());
      for (Constructor<?> constructor : result.getConstructors()) {
        Class<?> last = constructor.getParameterTypes()[constructor.getParameterCount() - 1];
        if (last.getName().endsWith(".ws.rs.core.Response")) {
          Object builder = last.getMethod("status", int.class).invoke(null, UNAVAILABLE);
          Object response = BUILD.on(HEADER.on(builder, RETRY_AFTER, retrySeconds));
          return constructor.newInstance(REQUEST.on(arguments[0]), response);
        }
      }
      return null;
    }
  }
}
