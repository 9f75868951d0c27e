package dev.allocpacer.pacing.task;

import dev.allocpacer.frameworks.Frameworks;
import dev.allocpacer.threads.JvmThreads;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells kinds of work apart: a request by its path, and anything else by the class of the
 * application's code inside the JDK's wrappers.
 */
public final class WorkNames {
  private static final Object[] NONE = {};

  /** A wrapper in a wrapper is usual, as {@code submit(Runnable)} makes. Many more are a cycle. */
  private static final int MAX_WRAPPERS = 4;

  /**
   * The getters of a request's path, or the one field of a wrapper. They are JDK objects, so no
   * class pins the agent's loader.
   */
  private static final ClassValue<Object[]> STEPS =
      new ClassValue<>() {
        @Override
        protected Object[] computeValue(Class<?> type) {
          try {
            return JvmThreads.isJdk(type) ? wrappedField(type) : pathGetters(type);
          } catch (ReflectiveOperationException | RuntimeException | LinkageError unusual) {
            return NONE;
          }
        }
      };

  private WorkNames() {}

  /** A kind is a pool's or a scope's name, with the class or the path of the work. */
  public static int kindOf(String account, @Nullable Object work) {
    return spread(31 * account.hashCode() + (work == null ? 0 : hashOf(work)));
  }

  /** A route is one kind, or one for each path where the path is given. */
  public static int kindOfRoute(String route, @Nullable String path) {
    return spread(31 * route.hashCode() + (path == null ? 0 : hashOfPath(path)));
  }

  private static int spread(int hash) {
    int key = hash * 0x9e3779b9;
    return key == Task.NO_KIND ? 1 : key;
  }

  /** Returns what one of the JDK's wrappers holds, or null for anything else. */
  public static @Nullable Object unwrap(Object work) {
    Object[] steps = STEPS.get(work.getClass());
    try {
      return steps.length > 0 && steps[0] instanceof Field field ? field.get(work) : null;
    } catch (IllegalAccessException closed) {
      return null;
    }
  }

  static int hashOf(Object work) {
    Object inner = work;
    for (int depth = 0; depth < MAX_WRAPPERS; depth++) {
      Object next = unwrap(inner);
      if (next == null) {
        break;
      }
      inner = next;
    }
    String path = pathOf(inner);
    return path != null ? hashOfPath(path) : System.identityHashCode(inner.getClass());
  }

  /** Hashes a path, with every segment that has a digit in it taken as the same identifier. */
  static int hashOfPath(String path) {
    int route = 0;
    int segment = 0;
    boolean digit = false;
    for (int i = 0; i <= path.length(); i++) {
      char c = i < path.length() ? path.charAt(i) : '/';
      if (c == '/') {
        route = 8191 * route + (digit ? 1 : segment);
        segment = 0;
        digit = false;
      } else {
        segment = 31 * segment + c;
        digit |= c >= '0' && c <= '9';
      }
    }
    return route;
  }

  private static @Nullable String pathOf(Object work) {
    Object value = work;
    try {
      for (Object step : STEPS.get(work.getClass())) {
        value = value != null && step instanceof Method getter ? getter.invoke(value) : null;
      }
    } catch (ReflectiveOperationException | RuntimeException applications) {
      return null;
    }
    return value instanceof String path ? path : null;
  }

  private static Object[] wrappedField(Class<?> type) {
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      for (Field field : each.getDeclaredFields()) {
        if (Frameworks.holdsWrappedWork(each.getName(), field.getName())) {
          field.setAccessible(true);
          return new Object[] {field};
        }
      }
    }
    return NONE;
  }

  private static Object[] pathGetters(Class<?> type) throws NoSuchMethodException {
    List<String> names = Frameworks.pathGettersOf(type.getName());
    Object[] found = new Object[names.size()];
    Class<?> owner = type;
    for (int i = 0; i < found.length; i++) {
      Method getter = owner.getMethod(names.get(i));
      found[i] = getter;
      owner = getter.getReturnType();
    }
    if (found.length == 0 && type.getSuperclass() != null) {
      found = pathGetters(type.getSuperclass());
    }
    for (Class<?> implemented : type.getInterfaces()) {
      found = found.length > 0 ? found : pathGetters(implemented);
    }
    return found;
  }
}
