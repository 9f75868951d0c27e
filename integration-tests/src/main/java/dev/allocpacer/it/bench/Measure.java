package dev.allocpacer.it.bench;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** A figure of a paced row on which a {@link Bound} can be set. */
enum Measure {
  /** The light p99 in milliseconds. */
  P99(row -> row.values(Figures::p99Millis)),
  /** Heavy operations a second. */
  OPS(row -> row.values(Figures::throughput)),
  ERRORS(row -> row.values(Figures::errors)),
  STALLS(row -> row.values(figures -> figures.trouble().stalls())),
  /** Full and degenerated collections together. */
  FULL(row -> row.values(figures -> figures.trouble().full() + figures.trouble().degenerated())),
  WAITS(row -> row.values(Figures::waits)),
  /** The request threads' percentage of all waiting. */
  REQUEST_WAITS(row -> row.values(Figures::requestWaitShare).stream().map(s -> s * 100).toList()),
  /** How many times lower the p99 is than the yardstick's. */
  LOWER((row, yardstick) -> yardstick.ratioTo(row, Figures::p99Millis)),
  /** The percentage of the yardstick's throughput. */
  KEPT((row, yardstick) -> row.ratioTo(yardstick, Figures::throughput).map(r -> r * 100)),
  /** Full collections for each young one, as a percentage of the yardstick's. */
  FULL_RATE(
      (row, yardstick) ->
          row.ratioTo(yardstick, figures -> figures.trouble().fullPerYoung()).map(r -> r * 100));

  private interface Ratio {
    Optional<Double> of(Row row, Row yardstick);
  }

  // The functions hold no state.
  @SuppressWarnings("ImmutableEnumChecker")
  private final Function<Comparison, List<Double>> values;

  private final boolean needsYardstick;

  Measure(Function<Row, List<Double>> ofEachRun) {
    values = comparison -> ofEachRun.apply(comparison.row());
    needsYardstick = false;
  }

  Measure(Ratio ofMedians) {
    values =
        comparison ->
            Optional.ofNullable(comparison.yardstick())
                .flatMap(yardstick -> ofMedians.of(comparison.row(), yardstick))
                .stream()
                .toList();
    needsYardstick = true;
  }

  /**
   * Returns one value for each run, or one for the medians where it compares with the yardstick.
   */
  List<Double> values(Comparison comparison) {
    return values.apply(comparison);
  }

  boolean needsYardstick() {
    return needsYardstick;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
