package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.RequestType;
import java.util.List;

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
}
