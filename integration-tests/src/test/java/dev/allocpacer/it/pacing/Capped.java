package dev.allocpacer.it.pacing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Batch threads that allocate flat out. Prints their rate by the JVM's own counters. */
public final class Capped {
  private static volatile Object sink;

  private Capped() {}

  /** Takes the number of threads, the size of their arrays, and the seconds to measure. */
  public static void main(String[] args) throws InterruptedException {
    int size = Integer.parseInt(args[1]);
    long[] ids = new long[Integer.parseInt(args[0])];
    for (int i = 0; i < ids.length; i++) {
      Thread thread = new Thread(() -> allocate(size), "batch-" + i);
      thread.setDaemon(true);
      thread.start();
      ids[i] = thread.getId();
    }
    Thread.sleep(1000);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long[] controller = {idOf("allocpacer-controller")};
    long start = System.nanoTime();
    long bytes = -Arrays.stream(threads.getThreadAllocatedBytes(ids)).sum();
    long controllerBytes = -threads.getThreadAllocatedBytes(controller)[0];
    Thread.sleep(1000 * Long.parseLong(args[2]));
    bytes += Arrays.stream(threads.getThreadAllocatedBytes(ids)).sum();
    controllerBytes += threads.getThreadAllocatedBytes(controller)[0];
    double mbPerSecond = bytes * 1e9 / (1 << 20) / (System.nanoTime() - start);
    System.out.println(
        "{\"mbPerSecond\":" + mbPerSecond + ",\"controllerBytes\":" + controllerBytes + "}");
  }

  private static long idOf(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals(name))
        .findFirst()
        .orElseThrow()
        .getId();
  }

  private static void allocate(int size) {
    while (true) {
      sink = new byte[size];
    }
  }
}
