package dev.allocpacer.it.pacing;

import com.sun.management.ThreadMXBean;
import dev.allocpacer.it.safety.InAgentsJvm;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Groups of threads that allocate flat out. Each argument is a group, as {@code
 * name:threads:bytes}. Prints what each group allocated, in what time, and what the controller
 * allocated in the median of several spans of its ticks.
 */
public final class Capped {
  private static final int ARRAY_HEADER_BYTES = 16;
  private static final int SPANS = 15;
  private static final int TICKS_PER_SPAN = 5;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static volatile boolean running = true;

  private Capped() {}

  public static void main(String[] args) throws InterruptedException {
    InAgentsJvm.awaitAgent();
    long startNanos = System.nanoTime();
    Map<String, LongAdder> bytes = new TreeMap<>();
    for (String group : args) {
      String[] parts = group.split(":");
      LongAdder sum = bytes.computeIfAbsent(parts[0], unused -> new LongAdder());
      for (int i = 0; i < Integer.parseInt(parts[1]); i++) {
        Thread thread = new Thread(() -> allocate(Integer.parseInt(parts[2]), sum), parts[0] + i);
        thread.setDaemon(true);
        thread.start();
      }
    }
    StringBuilder line = new StringBuilder("{\"controllerBytes\":" + medianControllerBytes());
    running = false;
    bytes.forEach((name, sum) -> line.append(",\"" + name + "\":" + sum.sum()));
    System.out.println(line + ",\"seconds\":" + (System.nanoTime() - startNanos) / 1e9 + "}");
  }

  /** The median leaves out a call that the JVM links once. */
  private static long medianControllerBytes() throws InterruptedException {
    long controller = idOf("allocpacer-controller");
    long[] spans = new long[SPANS];
    for (int i = 0; i < SPANS; i++) {
      long before = THREADS.getThreadAllocatedBytes(controller);
      // The controller parks once after each tick.
      long parks = THREADS.getThreadInfo(controller).getWaitedCount();
      do {
        Thread.sleep(50);
      } while (THREADS.getThreadInfo(controller).getWaitedCount() < parks + TICKS_PER_SPAN);
      spans[i] = THREADS.getThreadAllocatedBytes(controller) - before;
    }
    Arrays.sort(spans);
    return spans[SPANS / 2];
  }

  private static long idOf(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals(name))
        .findFirst()
        .orElseThrow()
        .getId();
  }

  private static void allocate(int size, LongAdder bytes) {
    while (running) {
      InAgentsJvm.sink = new byte[size];
      bytes.add(ARRAY_HEADER_BYTES + size);
    }
  }
}
