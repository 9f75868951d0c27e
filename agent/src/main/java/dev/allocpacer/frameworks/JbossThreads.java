package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import java.util.List;

/** The executor behind the workers of Quarkus, Undertow and WildFly. */
final class JbossThreads {
  private static final String EXECUTOR = "org/jboss/threads/EnhancedQueueExecutor";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(EXECUTOR, "tryExecute", "(L", Event.HAND_OVER),
              new Advised(EXECUTOR + "$Task", "run", "()V", Event.OWN_JOB)),
          List.of(),
          List.of());

  private JbossThreads() {}
}
