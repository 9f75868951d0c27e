package dev.allocpacer.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One parsed JSON object. A field that is missing or of the wrong type is named by its path. */
final class JsonFields {
  private final String path;
  private final Map<?, ?> fields;

  JsonFields(String path, Map<?, ?> fields) {
    this.path = path;
    this.fields = fields;
  }

  String text(String name) {
    return as(String.class, "text", name, fields.get(name));
  }

  boolean flag(String name) {
    return as(Boolean.class, "true or false", name, fields.get(name));
  }

  long whole(String name) {
    return as(Number.class, "a number", name, fields.get(name)).longValue();
  }

  /** Reads a whole number that must lie between zero and a bound. */
  int upTo(int most, String name) {
    long value = whole(name);
    if (value < 0 || value > most) {
      throw wrong(name, "from 0 to " + most);
    }
    return (int) value;
  }

  double number(String name) {
    return finite(name, fields.get(name));
  }

  @Nullable Long wholeOrNull(String name) {
    return has(name) ? whole(name) : null;
  }

  long wholeOrZero(String name) {
    return has(name) ? whole(name) : 0;
  }

  @Nullable String textOrNull(String name) {
    return has(name) ? text(name) : null;
  }

  @Nullable Double numberOrNull(String name) {
    return has(name) ? number(name) : null;
  }

  boolean has(String name) {
    return fields.get(name) != null;
  }

  JsonFields object(String name) {
    return objectOf(name, fields.get(name));
  }

  <T> List<T> objects(String name, Function<JsonFields, T> read) {
    List<T> rows = new ArrayList<>();
    for (Object row : list(name)) {
      rows.add(read.apply(objectOf(name + "[" + rows.size() + "]", row)));
    }
    return List.copyOf(rows);
  }

  <T> List<T> objectsOrNone(String name, Function<JsonFields, T> read) {
    return has(name) ? objects(name, read) : List.of();
  }

  List<String> texts(String name) {
    return list(name).stream().map(each -> as(String.class, "a list of text", name, each)).toList();
  }

  List<Double> numbers(String name) {
    return list(name).stream().map(each -> finite(name, each)).toList();
  }

  private List<?> list(String name) {
    return as(List.class, "a list", name, fields.get(name));
  }

  private JsonFields objectOf(String name, @Nullable Object value) {
    return new JsonFields(path + name + ".", as(Map.class, "an object", name, value));
  }

  private double finite(String name, @Nullable Object value) {
    double number = as(Number.class, "a number", name, value).doubleValue();
    if (!Double.isFinite(number)) {
      throw wrong(name, "a finite number");
    }
    return number;
  }

  private <T> T as(Class<T> type, String expected, String name, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException(
          "not a whole allocpacer report: the field " + path + name + " is missing");
    }
    if (!type.isInstance(value)) {
      throw wrong(name, expected);
    }
    return type.cast(value);
  }

  private IllegalArgumentException wrong(String name, String expected) {
    return new IllegalArgumentException(
        "the report is damaged: the field " + path + name + " should be " + expected);
  }
}
