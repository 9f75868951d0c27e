package dev.allocpacer.threads;

import com.sun.management.ThreadMXBean;
import dev.allocpacer.hook.AllocPacerGate;
import dev.allocpacer.hook.AllocPacerHook;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import org.jspecify.annotations.Nullable;

/** What the JVM tells about a thread. */
public final class JvmThreads {
  private static final ThreadMXBean BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final ThreadGroup SYSTEM = OwnThreads.rootGroup();
  private static final @Nullable Class<?> VIRTUAL = virtualThreadClass();

  private JvmThreads() {}

  /** Returns the calling platform thread's allocated bytes, or -1 if the counter is off. */
  public static long allocatedBytes() {
    return BEAN.getCurrentThreadAllocatedBytes();
  }

  static long allocatedBytes(long threadId) {
    return BEAN.getThreadAllocatedBytes(threadId);
  }

  public static long[] allocatedBytes(long[] threadIds) {
    return BEAN.getThreadAllocatedBytes(threadIds);
  }

  /** Returns the calling thread's processor time, which pauses and other threads do not add to. */
  public static long cpuNanos() {
    return BEAN.getCurrentThreadCpuTime();
  }

  static long cpuNanos(long threadId) {
    return BEAN.getThreadCpuTime(threadId);
  }

  /** Returns the id of the owner of the monitor that a thread is blocked on, or -1. */
  public static long lockOwnerOf(long threadId) {
    ThreadInfo info = BEAN.getThreadInfo(threadId);
    return info == null ? -1 : info.getLockOwnerId();
  }

  public static boolean isVirtual(Thread thread) {
    return VIRTUAL != null && VIRTUAL.isInstance(thread);
  }

  /** A carrier's counter includes what the virtual threads on it allocate. */
  public static boolean isCarrier(Thread thread) {
    return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
  }

  /** Tells the JVM's own threads, carriers and ours, none of which may ever wait. */
  public static boolean isService(Thread thread) {
    if (isVirtual(thread)) {
      return false;
    }
    ThreadGroup group = thread.getThreadGroup();
    String name = thread.getName();
    return group == null
        || group.equals(SYSTEM)
        || thread.getClass().getName().startsWith("jdk.internal.misc.")
        || name.startsWith(OwnThreads.PREFIX)
        || name.startsWith("JFR ");
  }

  /** Tells a frame of the classes that rewritten code calls. */
  public static boolean isHook(Class<?> type) {
    return type == AllocPacerHook.class || type == AllocPacerGate.class;
  }

  /** Tells a frame of the JDK's. It goes by the module, since a security manager guards loaders. */
  public static boolean isJdk(Class<?> type) {
    Module module = type.getModule();
    // A dynamic proxy's module is named jdk.proxyN, and is in no layer.
    return module.isNamed()
        && module.getLayer() != null
        && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
  }

  /** Returns the live platform threads, with spare nulls at the end. */
  public static @Nullable Thread[] all() {
    Thread[] threads = new Thread[BEAN.getThreadCount() + 16];
    SYSTEM.enumerate(threads);
    return threads;
  }

  private static @Nullable Class<?> virtualThreadClass() {
    return Class.forName(Object.class.getModule(), "java.lang.BaseVirtualThread");
  }
}
