package dev.allocpacer.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Outcome;

/** Assertions on a program that prints "done" when its own checks have passed. */
final class Verdicts {
  private Verdicts() {}

  static void assertDone(Outcome outcome) {
    assertThat(outcome.succeeded().stdout().lines()).as("%s", outcome).contains("done");
  }

  static void assertDoneAndPaced(Outcome outcome) {
    assertDone(outcome);
    assertThat(outcome.agentLines()).isEmpty();
    assertThat(outcome.report().at("/rewriting/failedClasses").asLong()).isZero();
    assertThat(outcome.report().at("/pacing/waits").asLong()).as("waits").isPositive();
  }

  static void assertDoneWithOneLine(Outcome outcome, String... saying) {
    assertDone(outcome);
    assertThat(outcome.agentLines()).singleElement().asString().contains(saying);
  }

  static long waitsOf(Outcome outcome, String allocator) {
    long waits = 0;
    for (JsonNode row : outcome.report().get("allocators")) {
      waits += row.get("name").asText().equals(allocator) ? row.get("waits").asLong() : 0;
    }
    return waits;
  }
}
