package dev.allocpacer.it.cost;

import dev.allocpacer.it.safety.InAgentsJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Takes a count of lightly allocating threads and a time, and prints what the agent used in it. */
final class Idler {
  public static void main(String[] args) throws IOException, InterruptedException {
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
    System.out.println("{\"cpuPercent\":" + percent + ",\"heapBytes\":" + liveBytes() + "}");
  }

  /** Adds up the live objects. The heap's use would count each of ZGC's pages whole. */
  private static long liveBytes() throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    // JDK 25 writes it while this JVM is stopped, so a pipe would fill with nobody to read it.
    Path file = Path.of("histogram.txt");
    new ProcessBuilder(jcmd, "" + ProcessHandle.current().pid(), "GC.class_histogram")
        .redirectOutput(file.toFile())
        .start()
        .waitFor();
    String table = Files.readString(file).strip();
    return Long.parseLong(table.substring(table.lastIndexOf(' ') + 1));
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
