package dev.allocpacer.it.safety;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** What the forked programs have in common. */
public final class InAgentsJvm {
  /** Under this limit {@link #churn} must wait: it allocates four times the burst that passes. */
  static final String LOW_LIMIT = "limit=20MB/s";

  static final int CHURN_BYTES = 8 << 20;

  public static volatile Object sink;

  private InAgentsJvm() {}

  /** Returns once the agent, if there is one, paces and has rewritten the JDK's classes. */
  public static void awaitAgent() {
    // The second look catches a rewriter that was started during the first.
    while (isStarting() || isStarting()) {
      LockSupport.parkNanos(20_000_000);
    }
  }

  private static boolean isStarting() {
    for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
      String name = entry.getKey().getName();
      StackTraceElement[] frames = entry.getValue();
      boolean wiring =
          name.equals("allocpacer-commands")
              && (entry.getKey().getState() == Thread.State.RUNNABLE
                  || frames.length == 0
                  || Arrays.stream(frames).anyMatch(f -> f.getMethodName().equals("finishStart")));
      boolean rewriting =
          name.equals("allocpacer-rewriter")
              && Arrays.stream(frames).noneMatch(f -> f.getMethodName().equals("rewriteOnDemand"));
      if (wiring || rewriting) {
        return true;
      }
    }
    return false;
  }

  static void churn() {
    for (int i = 0; i < CHURN_BYTES / 1024; i++) {
      sink = new byte[1024];
    }
  }

  static long allocatedBytes() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }

  static void onThread(String name, Runnable work) throws InterruptedException {
    Thread thread = new Thread(work, name);
    thread.start();
    thread.join();
  }

  /** The plainest application. */
  public static void main(String[] args) {
    awaitAgent();
    churn();
    System.out.println("done");
  }
}
