package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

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

  /** Fails if nobody has waited, since a share of nothing would pass any comparison. */
  static double shareOfWaiting(JsonNode report, String allocator) {
    assertThat(report.at("/pacing/waitedMillis").asDouble()).as("time waited").isPositive();
    return allocator(report, allocator).get("waitedMillis").asDouble()
        / report.at("/pacing/waitedMillis").asDouble();
  }

  /** Leaves the waits of another allocator, which need not exist, out of the whole. */
  static double shareOfWaitingBesides(JsonNode report, String allocator, String other) {
    boolean exists = report.get("allocators").findValuesAsText("name").contains(other);
    return shareOfWaiting(report, allocator) / (1 - (exists ? shareOfWaiting(report, other) : 0));
  }

  static List<String> causes(JsonNode report) {
    return report.at("/pacing/causes").findValuesAsText("cause");
  }
}
