package dev.allocpacer.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.allocpacer.diagnosis.Diagnoser;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Snapshot;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON report. Fields may be added within a format; none is renamed or removed. */
public final class JsonReport {
  static final int FORMAT = 1;

  // Pure ASCII is safe in any terminal and encoding. A pool of buffers would live in thread locals,
  // which keep our class loader after a detach.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
          .build();

  private JsonReport() {}

  /** Returns the report, with one line for each top-level field and each row of a table. */
  public static String render(Snapshot snapshot) {
    StringWriter text = new StringWriter(8192);
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      json.setPrettyPrinter(new RowPerLine());
      json.writeStartObject();
      json.writeNumberField("format", FORMAT);
      RecordWriter.writeFields(json, snapshot);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.append('\n').toString();
  }

  /**
   * Reads a report back, ignoring the fields that it does not know.
   *
   * @throws IllegalArgumentException with a phrase for the user, such as "the report is cut short"
   */
  public static Snapshot parse(String text) {
    Map<String, Object> fields = fieldsOf(text);
    if (!(fields.get("format") instanceof Integer format) || format < 1) {
      throw new IllegalArgumentException("not an allocpacer report: it has no format number");
    }
    if (format > FORMAT) {
      throw new IllegalArgumentException(
          "the report has format " + format + ", which needs a newer allocpacer than this one");
    }
    // The first release made no diagnosis, so its reports are judged as they are read.
    boolean judged = fields.putIfAbsent("diagnosis", Map.of("cause", Diagnosis.UNKNOWN)) != null;
    Snapshot read = RecordReader.read(Snapshot.class, fields, "");
    return judged ? read : read.with(Diagnoser.diagnose(read));
  }

  private static Map<String, Object> fieldsOf(String text) {
    // Editors on Windows put a byte order mark in front.
    String json = (text.startsWith("\uFEFF") ? text.substring(1) : text).stripTrailing();
    if (json.isEmpty()) {
      throw new IllegalArgumentException("not an allocpacer report: it is empty");
    }
    if (!json.stripLeading().startsWith("{")) {
      throw new IllegalArgumentException(
          "not an allocpacer JSON report: only a report saved as .json can be read back");
    }
    try (JsonParser parser = FACTORY.createParser(json)) {
      parser.nextToken();
      Map<String, Object> fields = JSON.builder(FACTORY).build().mapFrom(parser);
      JsonToken more = parser.nextToken();
      if (more != null) {
        throw new IllegalArgumentException("not an allocpacer report: more text follows its end");
      }
      return fields;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(describe(e.getLocation(), json), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String describe(@Nullable JsonLocation fault, String json) {
    if (fault == null) {
      return "not an allocpacer report: its JSON is malformed";
    }
    // A cut inside a word such as "false" is reported at the start of that word.
    return fault.getCharOffset() >= json.length() - "false".length() && !json.endsWith("\n}")
        ? "the report is cut short: it ends at line "
            + fault.getLineNr()
            + ", before it is complete"
        : "the report is damaged: its JSON is malformed at line " + fault.getLineNr();
  }
}
