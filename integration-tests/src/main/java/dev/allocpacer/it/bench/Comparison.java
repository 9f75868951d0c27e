package dev.allocpacer.it.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row, beside the row of the same cell that it is measured against.
 *
 * @param yardstick null if that has not run, or if the row is the yardstick itself
 */
record Comparison(Row row, @Nullable Row yardstick) {
  /** Groups runs into rows. In each cell the yardstick's row comes first. */
  static List<Comparison> of(List<Run> runs, Variant yardstickVariant) {
    List<Comparison> all = new ArrayList<>();
    for (List<Row> cell : Row.byCell(runs)) {
      Row yardstick =
          cell.stream()
              .filter(row -> row.variant().equals(yardstickVariant))
              .findAny()
              .orElse(null);
      if (yardstick != null) {
        all.add(new Comparison(yardstick, null));
      }
      cell.stream()
          .filter(row -> !row.equals(yardstick))
          .forEach(row -> all.add(new Comparison(row, yardstick)));
    }
    return all;
  }

  Goal goal() {
    return row.latest().goal();
  }

  /** Whether the row has the agent, so that it has a {@link #verdict}. */
  boolean isPaced() {
    return row.variant().hasAgent();
  }

  /** Judges failures and errors first, then the group's rule, and then the goal's bounds. */
  Verdict verdict() {
    // Only an overload may go as wrong with the agent as it does without.
    Row excuse = goal().group() == Group.OVERLOAD ? yardstick : null;
    if (row.failed() == row.runs().size()
        || row.failed() > (excuse == null ? 0 : excuse.failed())) {
      return Verdict.fails("a run crashed or hung");
    }
    if (row.hasErrors() && goal().boundsOn(Measure.ERRORS).isEmpty()) {
      if (goal().group() == Group.OVERLOAD && excuse == null && !goal().boundsOnly()) {
        return Verdict.NO_YARDSTICK;
      }
      if (excuse == null || (!excuse.hasErrors() && excuse.failed() == 0)) {
        return Verdict.fails("errors");
      }
    }
    Verdict byRule =
        goal().boundsOnly() ? Verdict.holds("within bounds") : goal().group().judge(row, yardstick);
    return byRule.state() == Verdict.State.FAILS ? byRule : withBounds(byRule);
  }

  private Verdict withBounds(Verdict byRule) {
    Verdict verdict = byRule;
    for (Bound bound : goal().bounds()) {
      Optional<String> breach = bound.breach(this);
      if (breach.isPresent()) {
        return Verdict.fails(breach.get());
      }
      if (bound.measure().needsYardstick() && yardstick == null) {
        verdict = Verdict.NO_YARDSTICK;
      }
    }
    return verdict;
  }
}
