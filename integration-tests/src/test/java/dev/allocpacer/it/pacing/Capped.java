package dev.allocpacer.it.pacing;

import dev.allocpacer.it.safety.InAgentsJvm;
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
  private static final int TICKS_PER_SPAN = 10;

  private static volatile boolean running = true;

  private Capped() {}

  public static void main(String[] args) {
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
  private static long medianControllerBytes() {
    Controller controller = Controller.find();
    long[] spans = new long[SPANS];
    for (int i = 0; i < SPANS; i++) {
      long before = controller.allocatedBytes();
      controller.awaitTicks(TICKS_PER_SPAN);
      spans[i] = controller.allocatedBytes() - before;
    }
    Arrays.sort(spans);
    return spans[SPANS / 2];
  }

  private static void allocate(int size, LongAdder bytes) {
    while (running) {
      InAgentsJvm.sink = new byte[size];
      bytes.add(ARRAY_HEADER_BYTES + size);
    }
  }
}
