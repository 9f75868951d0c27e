package dev.allocpacer.frameworks;

import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A method of a framework's, found by name in whichever version and class loader is there. Calls
 * chain: a null receiver gives null.
 */
final class Call extends ClassValue<Optional<Method>> {
  /** Stands for the one parameter of a method, where that is of a framework's own type. */
  static final @Nullable Class<?> OWN_TYPE = null;

  private final String name;
  private final Class<?>[] parameters;

  /** Takes null for a parameter of one of the framework's own types. */
  Call(String name, @Nullable Class<?>... parameters) {
    this.name = name;
    this.parameters = parameters;
  }

  @Nullable Object on(@Nullable Object receiver, @Nullable Object... arguments)
      throws ReflectiveOperationException {
    if (receiver == null) {
      return null;
    }
    Method method = get(receiver.getClass()).orElse(null);
    if (method == null) {
      throw new NoSuchMethodException(name);
    }
    return method.invoke(receiver, arguments);
  }

  @Nullable String text(@Nullable Object receiver, @Nullable Object... arguments)
      throws ReflectiveOperationException {
    return on(receiver, arguments) instanceof String text ? text : null;
  }

  boolean existsOn(Object receiver) {
    return get(receiver.getClass()).isPresent();
  }

  /** The value is of the JDK's types alone, so that no class pins the agent's loader. */
  @Override
  protected Optional<Method> computeValue(Class<?> type) {
    return Optional.ofNullable(findIn(type));
  }

  /** A class that its module hides may still have the method from a public type. */
  private @Nullable Method findIn(Class<?> type) {
    for (Method method : type.getMethods()) {
      if (matches(method) && method.trySetAccessible()) {
        return method;
      }
    }
    Method found = type.getSuperclass() == null ? null : findIn(type.getSuperclass());
    for (Class<?> implemented : type.getInterfaces()) {
      found = found != null ? found : findIn(implemented);
    }
    return found;
  }

  private boolean matches(Method method) {
    if (!method.getName().equals(name) || method.getParameterCount() != parameters.length) {
      return false;
    }
    Class<?>[] types = method.getParameterTypes();
    for (int i = 0; i < types.length; i++) {
      if (parameters[i] != null && parameters[i] != types[i]) {
        return false;
      }
    }
    return true;
  }
}
