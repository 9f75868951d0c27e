package dev.allocpacer.pacing;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Reads the path of a servlet's or Jetty's request, whose classes the agent cannot link to. */
final class RequestPaths {
  private static final Method[] NONE = {};

  /** The getters to call in turn. They are JDK objects, so no class pins the agent's loader. */
  private static final ClassValue<Method[]> GETTERS =
      new ClassValue<>() {
        @Override
        protected Method[] computeValue(Class<?> type) {
          try {
            return find(type);
          } catch (ReflectiveOperationException | RuntimeException | LinkageError unusual) {
            return NONE;
          }
        }
      };

  private RequestPaths() {}

  /** Returns null for anything but a request. */
  static @Nullable String of(Object work) {
    Method[] getters = GETTERS.get(work.getClass());
    Object value = getters.length == 0 ? null : work;
    try {
      for (int i = 0; value != null && i < getters.length; i++) {
        value = getters[i].invoke(value);
      }
    } catch (ReflectiveOperationException | RuntimeException applications) {
      return null;
    }
    return value instanceof String path ? path : null;
  }

  private static Method[] find(Class<?> type) throws NoSuchMethodException {
    switch (type.getName()) {
      case "jakarta.servlet.http.HttpServletRequest", "javax.servlet.http.HttpServletRequest" -> {
        return new Method[] {type.getMethod("getRequestURI")};
      }
      case "org.eclipse.jetty.server.Request" -> {
        Method uri = type.getMethod("getHttpURI");
        return new Method[] {uri, uri.getReturnType().getMethod("getPath")};
      }
      default -> {
        Method[] found = type.getSuperclass() == null ? NONE : find(type.getSuperclass());
        for (Class<?> implemented : type.getInterfaces()) {
          found = found.length > 0 ? found : find(implemented);
        }
        return found;
      }
    }
  }
}
