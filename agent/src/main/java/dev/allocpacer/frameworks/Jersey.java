package dev.allocpacer.frameworks;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jersey, whose servlet never calls the {@code service} method that it overrides. */
final class Jersey {
  static final Framework FRAMEWORK =
      Servlets.servedBy("org/glassfish/jersey/servlet/ServletContainer");

  private Jersey() {}

  /** A route is the templates that led to a resource method, joined. */
  static final class Resource extends RouteSite {
    private static final Call REQUEST = new Call("request");
    private static final Call METHOD = new Call("getMethod");
    private static final Call URI_INFO = new Call("getUriInfo");
    private static final Call TEMPLATES = new Call("getMatchedTemplates");
    private static final Call TEMPLATE = new Call("getTemplate");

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
      List<@Nullable String> templates = new ArrayList<>();
      for (Object template : innermostFirst) {
        templates.add(0, TEMPLATE.text(template));
      }
      return RouteName.ofHttp(METHOD.text(request), JaxRs.join(templates), null, true);
    }

    @Override
    public boolean endsHandler() {
      return true;
    }

    @Override
    @Nullable Object refuse(@Nullable Object invoker, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      Class<?> result = classBeside(arguments[0], "org.glassfish.jersey.server.ContainerResponse");
      for (Constructor<?> constructor : result.getConstructors()) {
        Class<?> last = constructor.getParameterTypes()[constructor.getParameterCount() - 1];
        if (last.getName().endsWith(".ws.rs.core.Response")) {
          Object response = JaxRs.unavailableAs(last, retrySeconds);
          return constructor.newInstance(REQUEST.on(arguments[0]), response);
        }
      }
      return null;
    }
  }
}
