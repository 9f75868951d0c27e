package dev.allocpacer.it.bench;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The three parts of the scorecard. Each has one rule for whether the agent is worth leaving on.
 */
enum Group {
  /** Programs that run well unpaced must give the same results in nearly the same time. */
  HEALTHY,
  /** Programs that end in errors or a spiral unpaced must run well. No unpaced run is needed. */
  BURST,
  /** Programs that stall unpaced must gain much latency, or lose next to no throughput. */
  OVERLOAD;

  private static final double MAX_SLOWDOWN = 1.05;
  private static final double ALLOWED_EXTRA_MILLIS = 500;
  private static final double MAX_BURST_P99_MILLIS = 300;

  /** The agent's default tolerance. Up to this unpaced p99, only the throughput counts. */
  private static final double TOLERANCE_MILLIS = 25;

  private static final double MIN_KEPT = 0.95;
  private static final double MIN_KEPT_FOR_HALF_THE_P99 = 0.5;

  /** A p99 is no worse up to that of the worst unpaced run, or this far above their median. */
  private static final double MIN_NOISE = 1.1;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Applies the rule to the times and results of a paced row in which at least one run ended.
   * {@link Comparison} has already looked at errors.
   */
  Verdict judge(Row paced, @Nullable Row yardstick) {
    if (this == BURST) {
      return judgeBurst(paced);
    }
    if (yardstick == null) {
      return Verdict.NO_YARDSTICK;
    }
    return this == HEALTHY ? judgeHealthy(paced, yardstick) : judgeOverload(paced, yardstick);
  }

  private static Verdict judgeBurst(Row paced) {
    if (Collections.min(paced.values(Figures::throughput)) == 0) {
      return Verdict.fails("no heavy work finished");
    }
    return Collections.max(paced.values(Figures::p99Millis)) < MAX_BURST_P99_MILLIS
        ? Verdict.holds("rescued")
        : Verdict.fails("p99");
  }

  private static Verdict judgeHealthy(Row paced, Row yardstick) {
    if (yardstick.failed() > 0 || yardstick.hasErrors()) {
      return new Verdict(Verdict.State.OPEN, "not healthy without the agent");
    }
    if (!yardstick.results().containsAll(paced.results())) {
      return Verdict.fails("another result");
    }
    Optional<Double> before = yardstick.median(Figures::elapsedMillis);
    if (before.isEmpty()) {
      // The program runs for a fixed time, so the same work takes longer as its throughput falls.
      return keeps(paced, yardstick, 1 / MAX_SLOWDOWN)
          ? Verdict.holds("no harm")
          : Verdict.fails("throughput");
    }
    double allowed = Math.max(before.get() * MAX_SLOWDOWN, before.get() + ALLOWED_EXTRA_MILLIS);
    return paced.median(Figures::elapsedMillis).orElseThrow() <= allowed
        ? Verdict.holds("no harm")
        : Verdict.fails("slower");
  }

  private static Verdict judgeOverload(Row paced, Row yardstick) {
    List<Double> yardstickP99s = yardstick.values(Figures::p99Millis);
    if (yardstickP99s.isEmpty()) {
      return Verdict.holds("only paced runs ended");
    }
    double before = yardstick.median(Figures::p99Millis).orElseThrow();
    double after = paced.median(Figures::p99Millis).orElseThrow();
    if (before > TOLERANCE_MILLIS) {
      if (after <= before / 2 && keeps(paced, yardstick, MIN_KEPT_FOR_HALF_THE_P99)) {
        return Verdict.holds("p99 halves");
      }
      if (after > Math.max(before * MIN_NOISE, Collections.max(yardstickP99s))) {
        return Verdict.fails("p99");
      }
    }
    return keeps(paced, yardstick, MIN_KEPT)
        ? Verdict.holds("no harm")
        : Verdict.fails("throughput");
  }

  private static boolean keeps(Row paced, Row yardstick, double share) {
    return paced.ratioTo(yardstick, Figures::throughput).orElse(1.0) >= share;
  }
}
