package dev.allocpacer.frameworks;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A route, as a framework tells it.
 *
 * @param verb the HTTP method, or empty
 * @param pattern one of a set that the application has fixed, and never text from a request
 * @param path the request's own if the pattern may stand for many kinds of work, as {@code /*} does
 * @param refusable whether none of the application's handler has run
 */
public record RouteName(String verb, String pattern, @Nullable String path, boolean refusable) {
  private static final Set<String> VERBS =
      Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT");

  /** A client may send any word as its method. */
  static RouteName ofHttp(
      @Nullable String verb, String pattern, @Nullable String path, boolean refusable) {
    return new RouteName(
        verb != null && VERBS.contains(verb) ? verb : "OTHER",
        pattern.isEmpty() ? "/" : pattern,
        path,
        refusable);
  }

  /** Tells whether it stands for one handler. */
  public boolean isExact() {
    return path == null;
  }
}
