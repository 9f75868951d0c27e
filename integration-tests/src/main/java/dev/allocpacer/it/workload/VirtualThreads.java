package dev.allocpacer.it.workload;

import java.util.concurrent.ThreadFactory;

/** Reaches Java 21's virtual threads from code compiled for 17. */
public final class VirtualThreads {
  private VirtualThreads() {}

  public static ThreadFactory factory() throws ReflectiveOperationException {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    Class<?> builderType = Class.forName("java.lang.Thread$Builder");
    return (ThreadFactory) builderType.getMethod("factory").invoke(builder);
  }
}
