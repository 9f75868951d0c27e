package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.Frame;
import dev.allocpacer.frameworks.Framework.RequestType;
import java.util.List;

/** Jetty 9 to 12, where one thread is now the selector and now a worker. */
final class Jetty {
  private static final String STRATEGY = "jetty.util.thread.strategy.AdaptiveExecutionStrategy";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(
                  "org/eclipse/jetty/util/thread/QueuedThreadPool",
                  "runJob",
                  "(Ljava/lang/Runnable;)",
                  Event.JOB),
              new Advised("org/eclipse/jetty/server/Server", "handle", "(L", Event.REQUEST)),
          List.of(
              new RequestType("org.eclipse.jetty.server.Request", List.of("getHttpURI", "getPath")),
              // What the server is handed up to Jetty 11.
              new RequestType(
                  "org.eclipse.jetty.server.HttpChannel", List.of("getRequest", "getRequestURI"))),
          List.of(
              new Frame("jetty.io.ManagedSelector$SelectorProducer"),
              // The selector runs a non-blocking task itself, and nobody selects meanwhile.
              new Frame(STRATEGY, "pcRunTask"),
              new Frame(STRATEGY, "picRunTask"),
              new Frame("jetty.util.thread.Invocable", "invokeNonBlocking")));

  private Jetty() {}
}
