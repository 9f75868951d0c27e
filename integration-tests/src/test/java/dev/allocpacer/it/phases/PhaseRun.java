package dev.allocpacer.it.phases;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.ArrayList;
import java.util.List;

/** One JVM's report beside its own GC log. */
record PhaseRun(Outcome outcome, JsonNode report, LoggedPhases log) {

  /** The agent only observes, so that the collector runs into trouble, and rewrites little. */
  static Fork fork(Jdk jdk, Gc gc, String phases) {
    return Fork.on(jdk)
        .gc(gc)
        .heap(Churn.HEAP)
        .gcLog()
        .agentWithReport(
            "mode=observe", "include=dev.allocpacer.it.*", "phases=" + phases, "state-dir=state");
  }

  static PhaseRun of(Outcome outcome) {
    return new PhaseRun(outcome.succeeded(), outcome.report(), new LoggedPhases(outcome.gcLog()));
  }

  long mainStartedMillis() {
    return outcome.jsonLine().get("startedMillis").asLong();
  }

  /** Later collections run beside the making of the report, which may or may not have them. */
  long restedMillis() {
    String stdout = outcome.stdout();
    return Long.parseLong(
        stdout.substring(stdout.indexOf(Churn.RESTED) + Churn.RESTED.length()).strip());
  }

  /** Returns the rows for a name in the log. Shenandoah's table says Full GC for the log's Full. */
  List<JsonNode> rows(String name) {
    List<JsonNode> rows = new ArrayList<>();
    for (JsonNode row : report.get("phases")) {
      if (row.get("name").asText().replace("Full GC", "Full").equals(name)) {
        rows.add(row);
      }
    }
    return rows;
  }

  long count(String name) {
    return rows(name).stream().mapToLong(row -> row.get("count").asLong()).sum();
  }

  double totalMillis(String name) {
    return rows(name).stream().mapToDouble(row -> row.get("totalMillis").asDouble()).sum();
  }

  String notes() {
    return report.get("notes").toString();
  }
}
