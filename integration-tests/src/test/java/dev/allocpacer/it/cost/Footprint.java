package dev.allocpacer.it.cost;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Idles for twice the given time, and prints its memory and its processor time in the second half.
 */
final class Footprint {
  private static final double MB = 1 << 20;

  public static void main(String[] args) throws IOException, InterruptedException {
    long millis = Long.parseLong(args[0]);
    Thread.sleep(millis);
    long cpuBefore = cpuNanos();
    Thread.sleep(millis);
    double cpuMillisPerSecond = (cpuNanos() - cpuBefore) / 1e3 / millis;
    long residentPages =
        Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
    long metaspaceBytes =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Metaspace"))
            .mapToLong(pool -> pool.getUsage().getUsed())
            .sum();
    System.out.printf(
        Locale.ROOT,
        "{\"metaspace, MB\":%f,\"heap, MB\":%f,\"resident, MB\":%f,\"CPU at rest, ms/s\":%f}%n",
        metaspaceBytes / MB,
        liveBytes() / MB,
        residentPages * 4096 / MB,
        cpuMillisPerSecond);
  }

  /** The process's own figure moves in steps of 10 ms, and those of its threads do not. */
  private static long cpuNanos() throws IOException {
    long nanos = 0;
    for (String thread : Path.of("/proc/self/task").toFile().list()) {
      if (!thread.equals(Path.of("/proc/thread-self").toRealPath().getFileName().toString())) {
        nanos +=
            Long.parseLong(
                Files.readString(Path.of("/proc/self/task", thread, "schedstat")).split(" ")[0]);
      }
    }
    return nanos;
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
}
