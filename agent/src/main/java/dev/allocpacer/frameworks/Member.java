package dev.allocpacer.frameworks;

import java.lang.reflect.Field;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A field of a framework's, found by name in whichever version and class loader is there. */
final class Member extends ClassValue<Optional<Field>> {
  private final String name;

  Member(String name) {
    this.name = name;
  }

  /** Reads chain as calls do: a null holder gives null. */
  @Nullable Object of(@Nullable Object holder) throws ReflectiveOperationException {
    if (holder == null) {
      return null;
    }
    Field field = get(holder.getClass()).orElse(null);
    if (field == null) {
      throw new NoSuchFieldException(name);
    }
    return field.get(holder);
  }

  /** The value is of the JDK's types alone, so that no class pins the agent's loader. */
  @Override
  protected Optional<Field> computeValue(Class<?> type) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name) && field.trySetAccessible()) {
          return Optional.of(field);
        }
      }
    }
    return Optional.empty();
  }
}
