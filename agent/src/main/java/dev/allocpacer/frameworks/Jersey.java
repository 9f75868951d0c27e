package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import java.util.List;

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
}
