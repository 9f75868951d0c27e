package dev.allocpacer.it.pacing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Reads parts of a JSON report. */
final class Reports {
  private Reports() {}

  static JsonNode allocator(JsonNode report, String name) {
    for (JsonNode allocator : report.get("allocators")) {
      if (allocator.get("name").asText().equals(name)) {
        return allocator;
      }
    }
    throw new AssertionError("no allocator " + name + " in " + report.get("allocators"));
  }

  static long waits(JsonNode report, String allocator) {
    return allocator(report, allocator).get("waits").asLong();
  }

  static double shareOfWaiting(JsonNode report, String allocator) {
    return allocator(report, allocator).get("waitedMillis").asDouble()
        / report.at("/pacing/waitedMillis").asDouble();
  }

  static List<String> causes(JsonNode report) {
    return report.at("/pacing/causes").findValuesAsText("cause");
  }
}
