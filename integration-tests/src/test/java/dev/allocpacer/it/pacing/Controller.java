package dev.allocpacer.it.pacing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** The agent's controller thread, as a program in the same JVM sees it. */
record Controller(long threadId) {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** The agent must have started. */
  static Controller find() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("allocpacer-controller"))
        .map(thread -> new Controller(thread.getId()))
        .findFirst()
        .orElseThrow();
  }

  /** Returns once this many more ticks have ended. The controller parks after each. */
  void awaitTicks(int ticks) {
    long parks = THREADS.getThreadInfo(threadId).getWaitedCount();
    while (THREADS.getThreadInfo(threadId).getWaitedCount() < parks + ticks) {
      LockSupport.parkNanos(5_000_000);
    }
  }

  long allocatedBytes() {
    return THREADS.getThreadAllocatedBytes(threadId);
  }
}
