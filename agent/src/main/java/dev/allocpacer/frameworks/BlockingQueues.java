package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import java.util.List;

/**
 * The queues from which threads with a loop of their own take their work: the JDK's, and any
 * library's whose name ends as theirs do.
 */
final class BlockingQueues {
  private static final String TAKE = "()Ljava/lang/Object;";
  private static final String POLL = "(JLjava/util/concurrent/TimeUnit;)Ljava/lang/Object;";

  /** They have no one owner. A queue of a narrower type has these as bridge methods. */
  static final List<Advised> METHODS =
      List.of(new Advised("", "take", TAKE, Event.TAKE), new Advised("", "poll", POLL, Event.TAKE));

  private BlockingQueues() {}

  /** Takes the internal name of a class. */
  static boolean mayInclude(String name) {
    if (!name.endsWith("Queue") && !name.endsWith("Deque")) {
      return false;
    }
    // The JDK's other queues are loaded before main, and would be retransformed for nothing.
    return name.startsWith("java/util/concurrent/")
        ? !name.startsWith("java/util/concurrent/Concurrent")
        : !name.startsWith("java/") && !name.startsWith("jdk/") && !name.startsWith("sun/");
  }
}
