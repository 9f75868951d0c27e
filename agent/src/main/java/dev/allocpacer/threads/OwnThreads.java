package dev.allocpacer.threads;

/** The name and the group of the agent's threads. */
public final class OwnThreads {
  /** A thread whose name begins with this never waits for the pacer. */
  public static final String PREFIX = "allocpacer-";

  private OwnThreads() {}

  public static String name(String job) {
    return PREFIX.concat(job);
  }

  /** Returns the JVM's own group, which encloses all others. */
  public static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }
}
