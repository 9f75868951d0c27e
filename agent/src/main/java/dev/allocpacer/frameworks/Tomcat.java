package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.Frame;
import java.util.List;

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
}
