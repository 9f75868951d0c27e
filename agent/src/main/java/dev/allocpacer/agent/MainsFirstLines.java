package dev.allocpacer.agent;

import dev.allocpacer.gc.memory.FreeMemory;

/**
 * The time in which {@code main} sets system properties. The JDK reads many of them only once: the
 * first file channel or socket fixes {@code java.net.preferIPv4Stack}, for example. So whatever
 * pacing does not need waits until this time is over.
 */
final class MainsFirstLines {
  private static final long POLL_NANOS = 50_000_000;
  private static final int POLLS_IN_MAIN = 10;

  /** Other agents and the main class's initialiser come first. An embedded JVM has no main. */
  private static final int MAX_POLLS_BEFORE_MAIN = 100;

  private MainsFirstLines() {}

  /**
   * Returns half a second after this thread has entered {@code main}, or when the JVM or the agent
   * ends.
   */
  static void await(Thread first, LifeCycle life) {
    for (int i = 0; i < MAX_POLLS_BEFORE_MAIN && !ends(life) && !began(first); i++) {
      FreeMemory.pause(POLL_NANOS);
    }
    for (int i = 0; i < POLLS_IN_MAIN && !ends(life); i++) {
      FreeMemory.pause(POLL_NANOS);
    }
  }

  private static boolean ends(LifeCycle life) {
    return life.jvmExits() || life.hasReached(LifeCycle.State.ENDED);
  }

  private static boolean began(Thread first) {
    try {
      if (!FreeMemory.ofThisJvm().hasRoom()) {
        // Whatever has filled the heap is past its first lines.
        return true;
      }
      StackTraceElement[] stack = first.getStackTrace();
      return !first.isAlive()
          || (stack.length > 0 && stack[stack.length - 1].getMethodName().equals("main"));
    } catch (OutOfMemoryError full) {
      return true;
    }
  }
}
