package dev.allocpacer.pacing.safety;

import dev.allocpacer.frameworks.Frameworks;
import dev.allocpacer.threads.JvmThreads;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Walks the real stack. Asking before a wait costs some microseconds, where following monitors in
 * rewritten code would cost every application all the time.
 */
@SuppressWarnings(
    "UnnecessaryLambda") // The constants are linked once, before any refill needs them.
public final class StackProbe implements StackCheck {
  private final StackWalker walker;
  private final @Nullable Method monitors;
  private final Function<Stream<StackWalker.StackFrame>, Finding> atSite =
      stack -> inspect(stack, true);
  private final Function<Stream<StackWalker.StackFrame>, Finding> atBoundary =
      stack -> inspect(stack, false);

  public StackProbe() {
    Set<StackWalker.Option> options = Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    StackWalker live = StackWalker.getInstance(options);
    Method found;
    try {
      Class<?> frame = Class.forName("java.lang.LiveStackFrame");
      Method factory = frame.getMethod("getStackWalker", Set.class);
      factory.setAccessible(true);
      live = (StackWalker) factory.invoke(null, options);
      found = frame.getMethod("getMonitors");
      found.setAccessible(true);
    } catch (ReflectiveOperationException | RuntimeException absent) {
      // Monitors are then noticed only when another thread is blocked on one.
      found = null;
    }
    walker = live;
    monitors = found;
  }

  /** Loads and links what a look uses, so that no application thread has to. */
  public void warmUp() {
    look(false);
    look(true);
    SafeJdkCode.includes("", "");
    HeldLocks.warmUp();
  }

  @Override
  public Finding look(boolean boundary) {
    if (Frameworks.isOnNonBlockingThread()) {
      return Finding.EVENT_LOOP;
    }
    return walker.walk(boundary ? atBoundary : atSite);
  }

  private Finding inspect(Stream<StackWalker.StackFrame> stack, boolean checksTop) {
    boolean virtual = JvmThreads.isVirtual(Thread.currentThread());
    boolean pastHook = false;
    boolean onTop = checksTop;
    Finding finding = Finding.CLEAR;
    for (Iterator<StackWalker.StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackWalker.StackFrame frame = frames.next();
      Class<?> type = frame.getDeclaringClass();
      if (JvmThreads.isHook(type)) {
        pastHook = true;
        continue;
      }
      if (pastHook && onTop) {
        onTop = JvmThreads.isJdk(type);
        if (onTop
            && (frame.isNativeMethod()
                || !SafeJdkCode.includes(type.getName(), frame.getMethodName()))) {
          return Finding.UNSAFE;
        }
      }
      if (Frameworks.isSharedLoop(frame.getClassName(), frame.getMethodName())) {
        return Finding.EVENT_LOOP;
      }
      if (isUnsafeAnywhere(frame, virtual) && (checksTop || !isAboutToStart(frame))) {
        return Finding.UNSAFE;
      }
      if (finding == Finding.CLEAR && holdsMonitor(frame)) {
        finding = Finding.MONITOR;
      }
    }
    // Before 24 a monitor pins a virtual thread; later, those blocked on it cannot be seen.
    return virtual && finding == Finding.MONITOR ? Finding.UNSAFE : finding;
  }

  /** Tells the frames under which even the application's own code must not wait. */
  private static boolean isUnsafeAnywhere(StackWalker.StackFrame frame, boolean virtual) {
    String type = frame.getClassName();
    String method = frame.getMethodName();
    return method.equals("<clinit>")
        || (method.equals("loadClass")
            && ClassLoader.class.isAssignableFrom(frame.getDeclaringClass()))
        || type.startsWith("sun.instrument.")

        // The scheduler's own code, a channel that calls back, or a native frame, which pins.
        || (type.equals("java.lang.VirtualThread") && !method.startsWith("run"))
        || (virtual && (type.startsWith("sun.nio.ch.") || frame.isNativeMethod()));
  }

  /** The only boundary within this method is its first instruction. */
  private static boolean isAboutToStart(StackWalker.StackFrame frame) {
    return frame.getClassName().equals("java.lang.VirtualThread")
        && frame.getMethodName().equals("start");
  }

  private boolean holdsMonitor(StackWalker.StackFrame frame) {
    try {
      if (monitors != null) {
        for (Object monitor : (Object[]) monitors.invoke(frame)) {
          // An interpreted frame keeps a null entry for each block that it has left.
          if (monitor != null) {
            return true;
          }
        }
      }
      return false;
    } catch (ReflectiveOperationException unreadable) {
      return true;
    }
  }
}
