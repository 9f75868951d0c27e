package dev.allocpacer.it.safety;

import com.sun.management.ThreadMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** What the forked programs have in common. */
public final class InAgentsJvm {
  /**
   * {@link #churn} must wait under this rate unless it takes eight seconds, and with this {@code
   * max-delay} its waits are soon over.
   */
  static final String LOW_RATE = "1MB/s,max-delay=1ms";

  static final String LOW_LIMIT = "limit=" + LOW_RATE;

  static final int CHURN_ARRAYS = 128;
  static final int CHURN_ARRAY_BYTES = 64 << 10;

  private static final long POLL_NANOS = 10_000_000;

  public static volatile Object sink;

  private InAgentsJvm() {}

  /**
   * Returns once an agent from the command line, if there is one, paces. It starts its controller
   * once the JDK's classes have hooks, and those are connected.
   */
  public static void awaitAgent() {
    while (hasThread("allocpacer-commands") && !hasThread("allocpacer-controller")) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /**
   * Returns once the agent, if there is one, has ended its start, that of Flight Recorder included.
   * It needs {@code state-dir=state}.
   */
  public static void awaitStateFile() {
    File folder = new File("state");
    while (hasThread("allocpacer-commands") && !(folder.exists() && folder.list().length > 0)) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  static boolean hasThread(String name) {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals(name)) {
        return true;
      }
    }
    return false;
  }

  public static boolean isParked(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  /** Returns how often this platform thread has parked or slept. */
  public static long parks() {
    long id = Thread.currentThread().getId();
    return ManagementFactory.getThreadMXBean().getThreadInfo(id).getWaitedCount();
  }

  static void churn() {
    for (int i = 0; i < CHURN_ARRAYS; i++) {
      sink = new byte[CHURN_ARRAY_BYTES];
    }
  }

  static long allocatedBytes() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }

  public static void onThread(String name, Runnable work) throws InterruptedException {
    Thread thread = new Thread(work, name);
    thread.start();
    thread.join();
  }

  /**
   * Repeats a step on a thread of this name until that thread is seen to wait, or so many times.
   */
  static void repeatUntilItWaits(String name, long maxTimes, LongConsumer step)
      throws InterruptedException {
    AtomicBoolean seen = new AtomicBoolean();
    Runnable loop =
        () -> {
          for (long i = 0; i < maxTimes && !seen.get(); i++) {
            step.accept(i);
          }
        };
    Thread thread = new Thread(loop, name);
    thread.start();
    while (thread.isAlive() && !isParked(thread)) {
      Thread.sleep(1);
    }
    seen.set(true);
    thread.join();
  }

  /** The plainest application. */
  public static void main(String[] args) {
    awaitAgent();
    churn();
    System.out.println("done");
  }
}
