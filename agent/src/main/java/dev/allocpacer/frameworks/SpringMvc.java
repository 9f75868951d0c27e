package dev.allocpacer.frameworks;

import org.jspecify.annotations.Nullable;

/** Spring MVC, where a route is the pattern of a controller's method or of a router function. */
final class SpringMvc {
  private static final String PACKAGE = "org/springframework/web/servlet/";

  private SpringMvc() {}

  /** Tells the servlet whose own mapping says less than Spring soon will. */
  static boolean dispatches(Object servlet) {
    for (Class<?> type = servlet.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals("org.springframework.web.servlet.DispatcherServlet")) {
        return true;
      }
    }
    return false;
  }

  /** The handler is chosen, and neither it nor an interceptor has run. */
  static final class Handler extends RouteSite {
    private static final String PATTERN =
        "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";
    private static final Call ATTRIBUTE = new Call("getAttribute", String.class);

    Handler() {
      super(Role.NAMES, PACKAGE + "HandlerExecutionChain", "applyPreHandle", ")Z");
    }

    @Override
    @Nullable RouteName read(Object chain, Object[] arguments) throws ReflectiveOperationException {
      // Static resources get their pattern later, and a default handler gets the path itself.
      String pattern = ATTRIBUTE.text(arguments[0], PATTERN);
      return Servlets.Service.routeOf(
          arguments[0], pattern == null ? "/**" : pattern, pattern != null);
    }

    @Override
    @Nullable Object refuse(@Nullable Object chain, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      return Servlets.Service.answerUnavailable(arguments[1], retrySeconds) ? false : null;
    }
  }
}
