package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tomcat, which has its own copy of the JDK's executor. Its requests are {@link Servlets}. */
final class Tomcat {
  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(
                  "org/apache/tomcat/util/threads/ThreadPoolExecutor",
                  "getTask",
                  "()Ljava/lang/Runnable;",
                  Event.NEXT_JOB)),
          List.of(),
          List.of(new Frame("tomcat.util.net.NioEndpoint$Poller")));

  private Tomcat() {}

  /** Tomcat closes the connection after any 503, unless this method says otherwise. */
  static final class KeepAlive extends RouteSite {
    KeepAlive() {
      super(
          Role.FOLLOWS_REFUSAL,
          "org/apache/coyote/http11/Http11Processor",
          "statusDropsConnection",
          "(I)Z");
    }

    @Override
    @Nullable Object refuse(@Nullable Object self, Object[] arguments, String retrySeconds) {
      return arguments[0].equals(UNAVAILABLE) ? false : null;
    }
  }
}
