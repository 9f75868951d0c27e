package dev.allocpacer.it.cost;

import dev.allocpacer.it.safety.InAgentsJvm;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Takes a count of lightly allocating threads and a time, and prints what the agent used in it. */
final class Idler {
  public static void main(String[] args) throws InterruptedException {
    InAgentsJvm.awaitAgent();
    for (int i = Integer.parseInt(args[0]); i > 0; i--) {
      Thread thread = new Thread(Idler::allocateLightly, "worker-" + i);
      thread.setDaemon(true);
      thread.start();
    }
    long millis = Long.parseLong(args[1]);
    Thread.sleep(millis);
    List<Thread> ours =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("allocpacer-"))
            .toList();
    long cpuBefore = cpuNanos(ours);
    long start = System.nanoTime();
    Thread.sleep(millis);
    double percent = 100.0 * (cpuNanos(ours) - cpuBefore) / (System.nanoTime() - start);
    System.gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    System.out.println("{\"cpuPercent\":" + percent + ",\"heapBytes\":" + heap + "}");
  }

  private static long cpuNanos(List<Thread> threads) {
    return threads.stream()
        .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
        .sum();
  }

  private static void allocateLightly() {
    while (true) {
      InAgentsJvm.sink = new byte[32 << 10];
      LockSupport.parkNanos(1_000_000_000);
    }
  }
}
