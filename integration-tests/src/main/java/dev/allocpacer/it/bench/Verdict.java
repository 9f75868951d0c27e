package dev.allocpacer.it.bench;

import java.util.Collections;
import java.util.List;

/**
 * What the rule says of whether the agent is worth leaving on: either the light p99 at least
 * halves, or it is no worse beyond the noise and 95 % of the throughput is kept. Medians are
 * compared.
 */
enum Verdict {
  HALVES("holds: p99 halves"),
  HARMLESS("holds: no harm"),
  ONLY_PACED_RUNS("holds: unpaced runs failed"),
  RUN_FAILED("FAILS: a run failed"),
  NEW_ERRORS("FAILS: errors"),
  SLOWER("FAILS: p99"),
  LESS_WORK("FAILS: throughput");

  /** The agent's default tolerance. Up to this unpaced p99, only the throughput counts. */
  private static final double TOLERANCE_MILLIS = 25;

  private static final double MIN_KEPT = 0.95;
  private static final double MIN_KEPT_WITHOUT_LIGHT_WORK = 0.97;

  /** The noise reaches to the worst unpaced run, and at least this far above their median. */
  private static final double MIN_NOISE = 1.1;

  private final String text;

  Verdict(String text) {
    this.text = text;
  }

  static Verdict judge(Row unpaced, Row paced) {
    if (paced.failed() > unpaced.failed() || paced.values(Figures::p99Millis).isEmpty()) {
      return RUN_FAILED;
    }
    List<Double> unpacedP99s = unpaced.values(Figures::p99Millis);
    if (unpacedP99s.isEmpty()) {
      return ONLY_PACED_RUNS;
    }
    if (hasErrors(paced) && !hasErrors(unpaced)) {
      return NEW_ERRORS;
    }
    double before = unpaced.median(Figures::p99Millis).orElseThrow();
    double after = paced.median(Figures::p99Millis).orElseThrow();
    if (before > TOLERANCE_MILLIS) {
      if (after <= before / 2) {
        return HALVES;
      }
      if (after > Math.max(before * MIN_NOISE, Collections.max(unpacedP99s))) {
        return SLOWER;
      }
    }
    double needed =
        unpaced.median(Figures::throughput).orElseThrow()
            * (before == 0 ? MIN_KEPT_WITHOUT_LIGHT_WORK : MIN_KEPT);
    return paced.median(Figures::throughput).orElseThrow() >= needed ? HARMLESS : LESS_WORK;
  }

  /** Judges each row that has the agent and an unpaced row to compare with. */
  static List<Verdict> judgeAll(List<Run> runs) {
    return Row.byCell(runs).stream()
        .filter(cell -> cell.get(0).isUnpaced())
        .flatMap(cell -> cell.stream().filter(Row::hasAgent).map(row -> judge(cell.get(0), row)))
        .toList();
  }

  boolean holds() {
    return text.startsWith("holds");
  }

  String text() {
    return text;
  }

  private static boolean hasErrors(Row row) {
    return row.values(Figures::errors).stream().anyMatch(errors -> errors > 0);
  }
}
