package dev.allocpacer.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record as JSON, with a field for each component. It runs in healthy JVMs too, so it
 * reads fields: for each accessor that is often called by reflection, Java 17 generates a class.
 */
final class RecordWriter {
  private static final Map<Class<?>, List<Field>> FIELDS = new ConcurrentHashMap<>();

  private RecordWriter() {}

  /** Writes the components into an object that is already open. */
  static void writeFields(JsonGenerator json, Record record) throws IOException {
    try {
      for (Field field : fieldsOf(record.getClass())) {
        json.writeFieldName(field.getName());
        write(json, field.get(record), field.getType() == Double.class);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot read " + record.getClass(), e);
    }
  }

  private static void write(JsonGenerator json, @Nullable Object value, boolean mayBeNull)
      throws IOException {
    if (value instanceof Record record) {
      json.writeStartObject();
      writeFields(json, record);
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        write(json, element, false);
      }
      json.writeEndArray();
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      // JSON has neither infinity nor NaN.
      json.writeObject(mayBeNull ? null : Double.valueOf(0));
    } else {
      json.writeObject(value);
    }
  }

  private static List<Field> fieldsOf(Class<?> type) throws NoSuchFieldException {
    List<Field> fields = FIELDS.get(type);
    if (fields == null) {
      fields = new ArrayList<>();
      for (RecordComponent component : type.getRecordComponents()) {
        Field field = type.getDeclaredField(component.getName());
        field.setAccessible(true);
        fields.add(field);
      }
      FIELDS.put(type, fields);
    }
    return fields;
  }
}
