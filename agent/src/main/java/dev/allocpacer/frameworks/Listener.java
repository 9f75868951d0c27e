package dev.allocpacer.frameworks;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** A listener of a framework's own type, which runs one action for whichever event comes. */
final class Listener implements InvocationHandler {
  private final Runnable action;

  private Listener(Runnable action) {
    this.action = action;
  }

  /** Takes an interface whose methods are all void. */
  static Object of(Class<?> type, Runnable action) {
    return Proxy.newProxyInstance(
        type.getClassLoader(), new Class<?>[] {type}, new Listener(action));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A listener equals itself alone.
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> "allocpacer's listener";
      default -> {
        action.run();
        yield null;
      }
    };
  }
}
