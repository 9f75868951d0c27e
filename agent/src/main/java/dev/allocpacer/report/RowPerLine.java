package dev.allocpacer.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import java.io.IOException;

/** Lays JSON out so that {@code grep} finds a whole row, at little cost in size. */
final class RowPerLine extends MinimalPrettyPrinter {
  private static final long serialVersionUID = 1;

  @Override
  public void beforeObjectEntries(JsonGenerator json) throws IOException {
    json.writeRaw(atTop(json) ? "\n  " : "");
  }

  @Override
  public void writeObjectEntrySeparator(JsonGenerator json) throws IOException {
    json.writeRaw(atTop(json) ? ",\n  " : ", ");
  }

  @Override
  public void writeObjectFieldValueSeparator(JsonGenerator json) throws IOException {
    json.writeRaw(": ");
  }

  @Override
  public void writeEndObject(JsonGenerator json, int entries) throws IOException {
    json.writeRaw(atTop(json) ? "\n}" : "}");
  }

  @Override
  public void beforeArrayValues(JsonGenerator json) throws IOException {
    json.writeRaw(inTable(json) ? "\n    " : "");
  }

  @Override
  public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
    json.writeRaw(inTable(json) ? ",\n    " : ", ");
  }

  private static boolean atTop(JsonGenerator json) {
    return json.getOutputContext().getNestingDepth() == 1;
  }

  private static boolean inTable(JsonGenerator json) {
    return json.getOutputContext().getNestingDepth() == 2;
  }
}
