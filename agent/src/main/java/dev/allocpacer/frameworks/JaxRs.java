package dev.allocpacer.frameworks;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the implementations of JAX-RS have in common. */
final class JaxRs {
  private static final Call HEADER = new Call("header", String.class, Object.class);
  private static final Call BUILD = new Call("build");

  private JaxRs() {}

  /** Joins the templates that led to a resource method, outermost first. Any may be null. */
  static String join(List<? extends @Nullable String> templates) {
    StringBuilder pattern = new StringBuilder();
    for (String part : templates) {
      if (part != null && !part.isEmpty() && !part.equals("/")) {
        pattern.append(part.startsWith("/") ? "" : "/");
        pattern.append(part, 0, part.length() - (part.endsWith("/") ? 1 : 0));
      }
    }
    return pattern.toString();
  }

  /** Returns a 503 {@code Response}. An exception would pass through the application's mappers. */
  static Object unavailable(Object ofFramework, String retrySeconds)
      throws ReflectiveOperationException {
    Class<?> response;
    try {
      response = RouteSite.classBeside(ofFramework, "jakarta.ws.rs.core.Response");
    } catch (ClassNotFoundException olderNamespace) {
      response = RouteSite.classBeside(ofFramework, "javax.ws.rs.core.Response");
    }
    return unavailableAs(response, retrySeconds);
  }

  /** The same, given the {@code Response} class. */
  static Object unavailableAs(Class<?> response, String retrySeconds)
      throws ReflectiveOperationException {
    Object builder = response.getMethod("status", int.class).invoke(null, RouteSite.UNAVAILABLE);
    return Objects.requireNonNull(
        BUILD.on(HEADER.on(builder, RouteSite.RETRY_AFTER, retrySeconds)));
  }
}
