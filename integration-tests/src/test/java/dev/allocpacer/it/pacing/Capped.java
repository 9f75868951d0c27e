package dev.allocpacer.it.pacing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/**
 * Batch threads that allocate flat out. Prints the rate of their arrays, and the controller's bytes
 * in the median quarter of a second.
 */
public final class Capped {
  private static final int ARRAY_HEADER_BYTES = 16;
  private static final LongAdder ARRAYS = new LongAdder();
  private static volatile Object sink;

  private Capped() {}

  /** Takes the number of threads, the size of their arrays, and the seconds to measure. */
  public static void main(String[] args) throws InterruptedException {
    int size = Integer.parseInt(args[1]);
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      Thread thread = new Thread(() -> allocate(size), "batch-" + i);
      thread.setDaemon(true);
      thread.start();
    }
    Thread.sleep(1000);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long[] controller = {idOf("allocpacer-controller")};
    long start = System.nanoTime();
    long arrays = -ARRAYS.sum();
    long[] spans = new long[4 * Integer.parseInt(args[2])];
    for (int i = 0; i < spans.length; i++) {
      long before = threads.getThreadAllocatedBytes(controller)[0];
      Thread.sleep(250);
      spans[i] = threads.getThreadAllocatedBytes(controller)[0] - before;
    }
    long bytes = (arrays + ARRAYS.sum()) * (ARRAY_HEADER_BYTES + size);
    Arrays.sort(spans);
    long controllerBytes = spans[spans.length / 2];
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
      ARRAYS.increment();
    }
  }
}
