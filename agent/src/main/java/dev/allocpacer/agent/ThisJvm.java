package dev.allocpacer.agent;

import com.sun.management.OperatingSystemMXBean;
import dev.allocpacer.snapshot.Jvm;
import java.lang.management.ManagementFactory;

/** Describes the JVM that the agent is in. */
final class ThisJvm {
  private ThisJvm() {}

  static Jvm describe() {
    return new Jvm(
        ProcessHandle.current().pid(),
        System.getProperty("java.version"),
        application(),
        ManagementFactory.getRuntimeMXBean().getStartTime(),
        Runtime.getRuntime().maxMemory(),
        null);
  }

  /** The first call takes about 30 ms, in which the JDK finds its control group. */
  static long memoryLimitBytes() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getTotalMemorySize();
  }

  static String application() {
    return application(
        System.getProperty("sun.java.command", ""), System.getProperty("java.class.path", ""));
  }

  /** Drops the arguments. A jar's path may hold spaces, but is then the whole class path. */
  static String application(String command, String classPath) {
    if (!classPath.isEmpty() && (command + " ").startsWith(classPath + " ")) {
      return classPath;
    }
    String[] words = command.split(" ", 3);
    boolean sourceFile = words.length > 1 && words[0].contains("com.sun.tools.javac.launcher.");
    return words[sourceFile ? 1 : 0];
  }
}
