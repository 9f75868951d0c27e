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

  /** An allocator that the report leaves out has not waited. */
  static long waits(JsonNode report, String allocator) {
    boolean listed = report.get("allocators").findValuesAsText("name").contains(allocator);
    return listed ? allocator(report, allocator).get("waits").asLong() : 0;
  }

  static List<String> causes(JsonNode report) {
    return report.at("/pacing/causes").findValuesAsText("cause");
  }
}
