package dev.allocpacer.frameworks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The list of frameworks, and look-ups over all of them. */
public final class Frameworks {
  private static final List<Framework> ALL =
      List.of(
          Jdk.FRAMEWORK,
          Servlets.FRAMEWORK,
          Tomcat.FRAMEWORK,
          Jetty.FRAMEWORK,
          Jersey.FRAMEWORK,
          Cxf.FRAMEWORK,
          Undertow.FRAMEWORK,
          JbossThreads.FRAMEWORK,
          Coroutines.FRAMEWORK,
          Netty.FRAMEWORK,
          Vertx.FRAMEWORK,
          Grizzly.FRAMEWORK,
          Mina.FRAMEWORK,
          HttpCore.FRAMEWORK,
          Micrometer.FRAMEWORK);

  private static final Map<String, List<Framework.Advised>> ADVISED = new HashMap<>();
  private static final List<Framework.Frame> SHARED_LOOPS = new ArrayList<>();

  static {
    for (Framework framework : ALL) {
      SHARED_LOOPS.addAll(framework.sharedLoops());
      for (Framework.Advised method : framework.methods()) {
        List<Framework.Advised> ofOwner = new ArrayList<>(advisedIn(method.owner()));
        ofOwner.add(method);
        ADVISED.put(method.owner(), ofOwner);
      }
    }
  }

  private Frameworks() {}

  /** Takes the internal name of a class. */
  public static List<Framework.Advised> advisedIn(String owner) {
    return ADVISED.getOrDefault(
        owner, mayBeBlockingQueue(owner) ? BlockingQueues.METHODS : List.of());
  }

  /** Tells, by its internal name alone, whether threads may take their work from this class. */
  public static boolean mayBeBlockingQueue(String name) {
    return BlockingQueues.mayInclude(name);
  }

  /** Returns the getters that give the path of a request of exactly this type; none for others. */
  public static List<String> pathGettersOf(String type) {
    for (Framework framework : ALL) {
      for (Framework.RequestType request : framework.requests()) {
        if (request.name().equals(type)) {
          return request.getters();
        }
      }
    }
    return List.of();
  }

  /** Tells whether a field of one of the JDK's classes holds the work that it wraps. */
  public static boolean holdsWrappedWork(String type, String field) {
    return Jdk.holdsWrappedWork(type, field);
  }

  /** Tells the JDK's classes, by internal name, that allocate one array of any size in one step. */
  public static boolean allocatesLargeArrays(String name) {
    return Jdk.allocatesLargeArrays(name);
  }

  /** Takes the task that a selecting thread runs itself, or null when that task has ended. */
  public static void selectorRuns(@Nullable Object task) {
    Jetty.Selecting.runs(task);
  }

  /** Tells whether the calling thread must not block now, although its stack may not show that. */
  public static boolean isOnNonBlockingThread() {
    Thread thread = Thread.currentThread();
    return Reactor.isNonBlocking(thread)
        || Coroutines.isNonBlocking(thread)
        || Jetty.Selecting.isCurrentThread();
  }

  /** Tells whether a thread with this frame on its stack serves many connections or windows. */
  public static boolean isSharedLoop(String type, String method) {
    for (int i = 0; i < SHARED_LOOPS.size(); i++) {
      Framework.Frame frame = SHARED_LOOPS.get(i);
      if (type.endsWith(frame.type())
          && (frame.method().isEmpty() || frame.method().equals(method))) {
        return true;
      }
    }
    return false;
  }
}
