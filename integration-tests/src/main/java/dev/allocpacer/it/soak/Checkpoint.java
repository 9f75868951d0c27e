package dev.allocpacer.it.soak;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * What a JVM holds between two rounds. The application keeps nothing from one round to the next, so
 * whatever grows is the agent's.
 *
 * @param heapBytes the reachable objects' exact size
 */
record Checkpoint(
    long heapBytes,
    long directBytes,
    long classes,
    long threads,
    long openFiles,
    long loadersMade,
    long loadersAlive,
    long threadsMade,
    long slowestRequestMillis) {
  static final String PREFIX = "checkpoint ";

  private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

  static Checkpoint take(Plugins plugins, long slowestRequestMillis) throws JMException {
    return new Checkpoint(
        reachableBytes(),
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum(),
        ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getOpenFileDescriptorCount()
            : 0,
        plugins.made(),
        plugins.alive(),
        ManagementFactory.getThreadMXBean().getTotalStartedThreadCount(),
        slowestRequestMillis);
  }

  static Checkpoint parse(String fields) {
    long[] v = Arrays.stream(fields.split(" ")).mapToLong(Long::parseLong).toArray();
    return new Checkpoint(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8]);
  }

  String toLine() {
    return PREFIX
        + "%s %s %s %s %s %s %s %s %s"
            .formatted(
                heapBytes,
                directBytes,
                classes,
                threads,
                openFiles,
                loadersMade,
                loadersAlive,
                threadsMade,
                slowestRequestMillis);
  }

  private static long reachableBytes() throws JMException {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    Matcher total = HISTOGRAM_TOTAL.matcher(histogram.toString());
    if (!total.find()) {
      throw new IllegalStateException("the class histogram has no total");
    }
    return Long.parseLong(total.group(1));
  }
}
