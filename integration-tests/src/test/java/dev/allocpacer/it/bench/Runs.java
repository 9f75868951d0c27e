package dev.allocpacer.it.bench;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes up runs of one cell. */
final class Runs {
  static final Figures.Trouble NO_TROUBLE = new Figures.Trouble(0, 0, 0, 0, 0);

  private Runs() {}

  /** Returns the figures of a program that runs for a fixed time. */
  static Figures timed(double p99Millis, double throughput, long errors) {
    return new Figures(p99Millis, throughput, null, null, errors, null, NO_TROUBLE, null);
  }

  static Run run(String variant, Goal goal, @Nullable Figures figures) {
    return new Run("noisy", "25 zgc", variant, "a", "folder", goal, figures);
  }

  static Goal goal(Group group, String... demands) {
    return Goal.parse(group, List.of(demands), List.of(), "");
  }

  static List<Comparison> compare(List<Run> runs) {
    return Comparison.of(runs, Variant.UNPACED);
  }
}
