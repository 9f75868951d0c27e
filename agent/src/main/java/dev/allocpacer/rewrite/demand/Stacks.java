package dev.allocpacer.rewrite.demand;

import dev.allocpacer.rewrite.bytecode.MethodName;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Samples what a platform thread, or the virtual thread that it carries, is running. */
final class Stacks {
  /** The innermost frames allocate. Those of the application are also where it is safe to wait. */
  private static final int JDK_FRAMES = 3;

  private static final int OTHER_FRAMES = 5;

  private Stacks() {}

  static boolean isCarrier(Thread thread) {
    return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
  }

  /** Returns the innermost methods, or none if the thread is not running. */
  static List<MethodName> sample(Thread platformThread) {
    Thread thread = isCarrier(platformThread) ? mountedOn(platformThread) : platformThread;
    List<MethodName> methods = new ArrayList<>();
    if (thread == null || thread.getState() != Thread.State.RUNNABLE) {
      return methods;
    }
    int jdkLeft = JDK_FRAMES;
    int otherLeft = OTHER_FRAMES;
    for (StackTraceElement frame : thread.getStackTrace()) {
      String module = frame.getModuleName();
      boolean jdk = module != null && (module.startsWith("java.") || module.startsWith("jdk."));
      if (jdk ? jdkLeft-- > 0 : otherLeft-- > 0) {
        methods.add(new MethodName(frame.getClassName(), frame.getMethodName()));
      } else if (otherLeft <= 0) {
        break;
      }
    }
    return methods;
  }

  /** No API tells this. A carrier holds a continuation, whose task holds the virtual thread. */
  private static @Nullable Thread mountedOn(Thread carrier) {
    try {
      Object continuation = read(Thread.class.getDeclaredField("cont"), carrier);
      if (continuation == null) {
        return null;
      }
      Class<?> type = Class.forName("jdk.internal.vm.Continuation");
      Object task = read(type.getDeclaredField("target"), continuation);
      for (Field field : task == null ? new Field[0] : task.getClass().getDeclaredFields()) {
        if (Thread.class.isAssignableFrom(field.getType())) {
          return (Thread) read(field, task);
        }
      }
      return null;
    } catch (ReflectiveOperationException | RuntimeException anotherLayout) {
      return null;
    }
  }

  private static @Nullable Object read(Field field, @Nullable Object owner)
      throws IllegalAccessException {
    field.setAccessible(true);
    return field.get(owner);
  }
}
