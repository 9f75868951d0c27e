package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.RequestType;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Servlets in any container, in both namespaces. */
final class Servlets {
  static final String JAVAX_SERVICE = "(Ljavax/servlet/ServletRequest;";
  static final String JAKARTA_SERVICE = "(Ljakarta/servlet/ServletRequest;";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(
                  "javax/servlet/http/HttpServlet", "service", JAVAX_SERVICE, Event.REQUEST),
              new Advised(
                  "jakarta/servlet/http/HttpServlet", "service", JAKARTA_SERVICE, Event.REQUEST)),
          List.of(
              new RequestType("javax.servlet.http.HttpServletRequest", List.of("getRequestURI")),
              new RequestType("jakarta.servlet.http.HttpServletRequest", List.of("getRequestURI"))),
          List.of());

  private Servlets() {}

  /** Declares a framework whose servlet, in either namespace, serves requests by itself. */
  static Framework servedBy(String servlet) {
    return new Framework(
        List.of(
            new Advised(servlet, "service", JAVAX_SERVICE, Event.REQUEST),
            new Advised(servlet, "service", JAKARTA_SERVICE, Event.REQUEST)),
        List.of(),
        List.of());
  }

  /** A servlet's route is the mapping that led to it. */
  static final class Service extends RouteSite {
    private static final int MAX_WRAPPERS = 32;
    private static final Call METHOD = new Call("getMethod");
    private static final Call URI = new Call("getRequestURI");
    private static final Call DISPATCH = new Call("getDispatcherType");
    private static final Call MAPPING = new Call("getHttpServletMapping");
    private static final Call PATTERN = new Call("getPattern");
    private static final Call SERVLET_PATH = new Call("getServletPath");
    private static final Call CONTEXT = new Call("getServletContext");
    private static final Call NAME = new Call("getServletName");
    private static final Call REGISTRATION = new Call("getServletRegistration", String.class);
    private static final Call MAPPINGS = new Call("getMappings");
    private static final Call COMMITTED = new Call("isCommitted");
    private static final Call STATUS = new Call("setStatus", int.class);
    private static final Call HEADER = new Call("setHeader", String.class, String.class);
    private static final Call WRAPPED = new Call("getRequest");
    private static final Call IS_ASYNC = new Call("isAsyncStarted");
    private static final Call ASYNC = new Call("getAsyncContext");
    private static final Call LISTEN = new Call("addListener", Call.OWN_TYPE);

    private final String namespace;

    Service(String namespace, String descriptor) {
      super(Role.RUNS, namespace.concat("/servlet/http/HttpServlet"), "service", descriptor);
      this.namespace = namespace;
    }

    @Override
    @Nullable RouteName read(Object servlet, Object[] arguments)
        throws ReflectiveOperationException {
      if (SpringMvc.dispatches(servlet)) {
        return null;
      }
      Object request = arguments[0];
      String pattern =
          MAPPING.existsOn(request) ? PATTERN.text(MAPPING.on(request)) : match(servlet, request);
      return pattern == null ? null : routeOf(request, pattern, false);
    }

    /** A request that resumes comes in new wrappers around the container's own object. */
    @Override
    @Nullable Object readKey(Object servlet, Object[] arguments)
        throws ReflectiveOperationException {
      Object request = arguments[0];
      for (int depth = 0;
          depth < MAX_WRAPPERS && request != null && WRAPPED.existsOn(request);
          depth++) {
        request = WRAPPED.on(request);
      }
      return request;
    }

    @Override
    boolean isUnanswered(Object servlet, Object[] arguments, @Nullable Object nothing)
        throws ReflectiveOperationException {
      return Objects.equals(IS_ASYNC.on(arguments[0]), true);
    }

    @Override
    @Nullable Object listen(Object[] arguments, @Nullable Object nothing, Runnable action)
        throws ReflectiveOperationException {
      Object context = Objects.requireNonNull(ASYNC.on(arguments[0]));
      Class<?> type = classBeside(context, namespace + ".servlet.AsyncListener");
      return LISTEN.on(context, Listener.of(type, action));
    }

    /** An error page is no task of its own, and a request that resumes has begun already. */
    static @Nullable RouteName routeOf(Object request, String pattern, boolean exact)
        throws ReflectiveOperationException {
      String dispatch = String.valueOf(DISPATCH.on(request));
      if (dispatch.equals("ERROR")) {
        return null;
      }
      String path = exact ? null : URI.text(request);
      return RouteName.ofHttp(METHOD.text(request), pattern, path, !dispatch.equals("ASYNC"));
    }

    /** Before Servlet 4 a request does not say which of its servlet's mappings it matched. */
    private static @Nullable String match(Object servlet, Object request)
        throws ReflectiveOperationException {
      String path = SERVLET_PATH.text(request);
      Object all = MAPPINGS.on(REGISTRATION.on(CONTEXT.on(servlet), NAME.on(servlet)));
      if (path == null || !(all instanceof Collection<?> mappings)) {
        return null;
      }
      String extension = "*" + path.substring(Math.max(0, path.lastIndexOf('.')));
      for (String pattern : List.of(path, path + "/*", extension)) {
        if (mappings.contains(pattern)) {
          return pattern;
        }
      }
      return "/";
    }

    @Override
    @Nullable Object refuse(@Nullable Object servlet, Object[] arguments, String retrySeconds)
        throws ReflectiveOperationException {
      return answerUnavailable(arguments[1], retrySeconds) ? true : null;
    }

    /** {@code sendError} would run the application's error page. */
    static boolean answerUnavailable(Object response, String retrySeconds)
        throws ReflectiveOperationException {
      if (!Objects.equals(COMMITTED.on(response), false)) {
        return false;
      }
      HEADER.on(response, RETRY_AFTER, retrySeconds);
      STATUS.on(response, UNAVAILABLE);
      return true;
    }
  }
}
