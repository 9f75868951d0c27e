package dev.allocpacer.pacing;

import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the calling thread's stack before it waits. Asking then costs some microseconds per
 * wait, where following monitors in rewritten code would cost every application all the time.
 */
final class StackProbe {
  /** What the stack says about waiting here. */
  enum Finding {
    CLEAR,
    /** A monitor is held, by any frame. */
    MONITOR,
    /** Others depend on this thread in a way that nothing would reveal. */
    UNSAFE
  }

  /** Frames below which a thread serves many connections or windows. */
  private static final Set<String> EVENT_LOOPS =
      Set.of(
          "java.awt.EventDispatchThread",
          "jdk.internal.net.http.HttpClientImpl$SelectorManager",
          "org.apache.tomcat.util.net.NioEndpoint$Poller",
          "org.eclipse.jetty.io.ManagedSelector$SelectorProducer",
          "org.xnio.nio.WorkerThread",
          "sun.net.httpserver.ServerImpl$Dispatcher");

  private final StackWalker walker;
  private final @Nullable Method monitors;
  private final Function<Stream<StackWalker.StackFrame>, Finding> inspection = this::inspect;

  StackProbe() {
    StackWalker live = StackWalker.getInstance();
    Method found = null;
    try {
      Class<?> frame = Class.forName("java.lang.LiveStackFrame");
      Method factory = frame.getMethod("getStackWalker");
      factory.setAccessible(true);
      live = (StackWalker) factory.invoke(null);
      found = frame.getMethod("getMonitors");
      found.setAccessible(true);
    } catch (ReflectiveOperationException | RuntimeException absent) {
      // Monitors are then noticed only when another thread is blocked on one.
      found = null;
    }
    walker = live;
    monitors = found;
  }

  Finding look() {
    return walker.walk(inspection);
  }

  private Finding inspect(Stream<StackWalker.StackFrame> stack) {
    boolean virtual = JvmThreads.isVirtual(Thread.currentThread());
    Finding finding = Finding.CLEAR;
    for (Iterator<StackWalker.StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackWalker.StackFrame frame = frames.next();
      if (isUnsafe(frame, virtual)) {
        return Finding.UNSAFE;
      }
      if (finding == Finding.CLEAR && holdsMonitor(frame)) {
        finding = Finding.MONITOR;
      }
    }
    // Before 24 a monitor pins a virtual thread; later, those blocked on it cannot be seen.
    return virtual && finding == Finding.MONITOR ? Finding.UNSAFE : finding;
  }

  private static boolean isUnsafe(StackWalker.StackFrame frame, boolean virtual) {
    String type = frame.getClassName();
    String method = frame.getMethodName();
    return method.equals("<clinit>")
        || (method.equals("loadClass") && type.equals("java.lang.ClassLoader"))
        || type.startsWith("sun.instrument.")
        || EVENT_LOOPS.contains(type)
        || (type.endsWith("EventLoop") && type.contains("netty."))
        // The scheduler's own code, or a native frame, which pins a virtual thread.
        || (type.equals("java.lang.VirtualThread") && !method.startsWith("run"))
        || (virtual && frame.isNativeMethod());
  }

  private boolean holdsMonitor(StackWalker.StackFrame frame) {
    try {
      return monitors != null && ((Object[]) monitors.invoke(frame)).length > 0;
    } catch (ReflectiveOperationException unreadable) {
      return true;
    }
  }
}
