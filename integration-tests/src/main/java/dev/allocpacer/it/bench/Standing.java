package dev.allocpacer.it.bench;

import java.util.Collections;
import java.util.List;

/**
 * How the agent does in one group.
 *
 * @param rows the group's rows that have the agent
 */
record Standing(Group group, List<Comparison> rows) {
  static Standing of(Group group, List<Comparison> all) {
    return new Standing(
        group, all.stream().filter(row -> row.isPaced() && row.goal().group() == group).toList());
  }

  /** Whether every row that counts has been judged, and holds. */
  boolean holds() {
    return misses().isEmpty();
  }

  /**
   * Returns the group's verdict, the rows that do not hold, and how often the diagnosis was true.
   */
  String text() {
    List<Comparison> misses = misses();
    boolean fails = misses.stream().anyMatch(row -> row.verdict().state() == Verdict.State.FAILS);
    long counted = rows.stream().filter(row -> !row.goal().aim()).count();
    StringBuilder text =
        new StringBuilder(
            "The %s group %s: %d of %d rows hold.%n"
                .formatted(
                    group.label(),
                    fails ? "FAILS" : holds() ? "holds" : "is open",
                    counted - misses.size(),
                    counted));
    for (Comparison miss : misses) {
      Run run = miss.row().latest();
      text.append("- %s, %s: %s%n".formatted(run.cell(), run.variant(), miss.verdict().text()));
    }
    return text + diagnoses();
  }

  private List<Comparison> misses() {
    return rows.stream()
        .filter(row -> !row.goal().aim() && row.verdict().state() != Verdict.State.HOLDS)
        .toList();
  }

  private String diagnoses() {
    List<Boolean> agreements =
        rows.stream()
            .filter(each -> !each.goal().causes().isEmpty())
            .flatMap(each -> each.row().reports().stream().map(each.goal()::agreesWith))
            .toList();
    long open =
        rows.stream()
            .flatMap(each -> each.row().reports().stream().filter(each.goal()::isLeftOpenBy))
            .count();
    return agreements.isEmpty()
        ? ""
        : "The diagnosis is true in %d of %d reports%s.%n"
            .formatted(
                Collections.frequency(agreements, true),
                agreements.size(),
                open == 0 ? "" : ", and left open in " + open);
  }
}
