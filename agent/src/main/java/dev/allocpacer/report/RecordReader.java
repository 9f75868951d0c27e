package dev.allocpacer.report;

import dev.allocpacer.snapshot.MayBeMissing;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a record from parsed JSON, by the names of its components. A field that is missing or of
 * the wrong type is named by its path, in an {@link IllegalArgumentException}.
 */
final class RecordReader {
  private RecordReader() {}

  /** Takes the path of the object with a dot at its end, or an empty one for the whole report. */
  static <T> T read(Class<T> type, Map<?, ?> fields, String path) {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    try {
      for (int i = 0; i < components.length; i++) {
        RecordComponent component = components[i];
        Object value = fields.get(component.getName());
        types[i] = component.getType();
        values[i] =
            value == null && mayBeMissing(component)
                ? defaultOf(types[i])
                : convert(component.getGenericType(), value, path + component.getName());
      }
      return type.getDeclaredConstructor(types).newInstance(values);
    } catch (InvocationTargetException refused) {
      throw damaged(path + refused.getTargetException().getMessage());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot build " + type, e);
    }
  }

  private static boolean mayBeMissing(RecordComponent component) {
    return component.isAnnotationPresent(MayBeMissing.class)
        || Number.class.isAssignableFrom(component.getType());
  }

  private static @Nullable Object defaultOf(Class<?> type) throws IllegalAccessException {
    if (type.isPrimitive()) {
      return Array.get(Array.newInstance(type, 1), 0);
    }
    try {
      return type == List.class ? List.of() : type.getField("NONE").get(null);
    } catch (NoSuchFieldException noConstant) {
      return null;
    }
  }

  private static Object convert(Type type, @Nullable Object value, String path) {
    if (value == null) {
      throw new IllegalArgumentException(
          "not a whole allocpacer report: the field " + path + " is missing");
    } else if (type instanceof ParameterizedType list) {
      List<Object> rows = new ArrayList<>();
      for (Object row : as(List.class, "a list", value, path)) {
        rows.add(convert(list.getActualTypeArguments()[0], row, path + "[" + rows.size() + "]"));
      }
      return List.copyOf(rows);
    } else if (type instanceof Class<?> record && record.isRecord()) {
      return read(record, as(Map.class, "an object", value, path), path + ".");
    } else if (type == String.class) {
      return as(String.class, "text", value, path);
    } else if (type == boolean.class) {
      return as(Boolean.class, "true or false", value, path);
    }
    return number(type, as(Number.class, "a number", value, path), path);
  }

  private static Number number(Type type, Number number, String path) {
    if (type == long.class || type == Long.class) {
      return number.longValue();
    } else if (type == int.class) {
      return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, number.longValue()));
    } else if (!Double.isFinite(number.doubleValue())) {
      throw damaged(path + " should be a finite number");
    }
    return number.doubleValue();
  }

  private static <T> T as(Class<T> type, String expected, Object value, String path) {
    if (!type.isInstance(value)) {
      throw damaged(path + " should be " + expected);
    }
    return type.cast(value);
  }

  private static IllegalArgumentException damaged(String complaint) {
    return new IllegalArgumentException("the report is damaged: the field " + complaint);
  }
}
