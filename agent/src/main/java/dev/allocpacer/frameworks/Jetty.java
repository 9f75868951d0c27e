package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.Frame;
import dev.allocpacer.frameworks.Framework.RequestType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jetty 9 to 12, where one thread is now the selector and now a worker. */
final class Jetty {
  private static final String STRATEGIES = "org/eclipse/jetty/util/thread/strategy/";
  private static final String RUNNABLE = "(Ljava/lang/Runnable;)";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(
                  "org/eclipse/jetty/util/thread/QueuedThreadPool", "runJob", RUNNABLE, Event.JOB),
              new Advised(
                  STRATEGIES + "AdaptiveExecutionStrategy", "runTask", RUNNABLE, Event.SELECTED),
              // The same strategy in Jetty 9.
              new Advised(STRATEGIES + "EatWhatYouKill", "runTask", RUNNABLE, Event.SELECTED),
              new Advised("org/eclipse/jetty/server/Server", "handle", "(L", Event.REQUEST)),
          List.of(
              new RequestType("org.eclipse.jetty.server.Request", List.of("getHttpURI", "getPath")),
              // What the server is handed up to Jetty 11.
              new RequestType(
                  "org.eclipse.jetty.server.HttpChannel", List.of("getRequest", "getRequestURI"))),
          List.of(
              new Frame("jetty.io.ManagedSelector$SelectorProducer"),
              new Frame("jetty.util.thread.Invocable", "invokeNonBlocking")));

  private Jetty() {}

  /**
   * Knows whether a thread is still the selector. The selector hands its role to another thread
   * before it runs a task that may block. It keeps the role for a non-blocking task, and then
   * nobody selects until that ends. Before Jetty 12.1 the two cases have the same stack.
   */
  static final class Selecting {
    private static final Call TYPE = new Call("getInvocationType");

    /**
     * One bit for each task that the thread is in, set for a non-blocking one. HTTP/2 nests them.
     */
    private static final ThreadLocal<long[]> NESTED = new ThreadLocal<>();

    private Selecting() {}

    /** Takes the task that begins, or null when the innermost one ends. */
    static void runs(@Nullable Object task) {
      long[] bits = NESTED.get();
      if (bits == null) {
        bits = new long[1];
        NESTED.set(bits);
      }
      bits[0] = task == null ? bits[0] >>> 1 : bits[0] << 1 | (isNonBlocking(task) ? 1 : 0);
    }

    static boolean isCurrentThread() {
      long[] bits = NESTED.get();
      return bits != null && bits[0] != 0;
    }

    private static boolean isNonBlocking(Object task) {
      try {
        return TYPE.existsOn(task) && String.valueOf(TYPE.on(task)).equals("NON_BLOCKING");
      } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
        return true;
      }
    }
  }
}
