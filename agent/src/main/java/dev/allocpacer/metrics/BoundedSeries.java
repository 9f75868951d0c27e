package dev.allocpacer.metrics;

import dev.allocpacer.log.Text;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/**
 * Turns a snapshot's allocators or routes, which come and go, into series that are bounded over the
 * JVM's whole life and never decrease. A name that has a series keeps it; the rest are {@code
 * (other)}.
 */
final class BoundedSeries {
  static final int MOST_NAMES = 50;
  static final int LONGEST_NAME = 80;
  static final Label OTHER = new Label("(other)", "other");

  /** The remaining places are kept for those that wait, which matter most. */
  private static final int MOST_THAT_NEVER_WAITED = 30;

  /** Keeps the JVM's own threads and other bystanders from taking places at start-up. */
  private static final long NOTABLE_BYTES = 16L << 20;

  record Label(String name, String kind) {
    static Label of(String exactName, String kind) {
      String name = Text.printable(exactName);
      byte[] encoded =
          name.substring(0, Math.min(name.length(), LONGEST_NAME)).getBytes(StandardCharsets.UTF_8);
      // Names that differ only in broken surrogates are one series once they are sent as UTF-8.
      return new Label(new String(encoded, StandardCharsets.UTF_8), kind);
    }
  }

  /** Running totals: first the allocated bytes, then any others. */
  static final class Totals {
    private final double[] values;

    Totals(double... values) {
      this.values = values;
    }

    double get(int index) {
      return index < values.length ? values[index] : 0;
    }

    private Totals with(Totals that, DoubleBinaryOperator operator) {
      double[] result = new double[Math.max(values.length, that.values.length)];
      Arrays.setAll(result, i -> operator.applyAsDouble(get(i), that.get(i)));
      return new Totals(result);
    }
  }

  record Row(Label label, Totals totals, boolean waited) {}

  private final Map<Label, Totals> named = new LinkedHashMap<>();
  private Totals other = new Totals();

  Map<Label, Totals> update(List<Row> rows) {
    Map<Label, Totals> now = new LinkedHashMap<>();
    Totals remainder = new Totals();
    for (Row row : rows) {
      now.merge(row.label, row.totals, (a, b) -> a.with(b, Double::sum));
      remainder = remainder.with(row.totals, Double::sum);
    }
    for (Row row : rows) {
      if (named.containsKey(row.label) || earnsAPlace(row)) {
        named.merge(
            row.label, now.getOrDefault(row.label, row.totals), (a, b) -> a.with(b, Math::max));
      }
    }
    for (Totals totals : named.values()) {
      remainder = remainder.with(totals, (a, b) -> a - b);
    }
    // A new name takes its past out of the remainder, and a counter must not fall.
    other = other.with(remainder, Math::max);
    Map<Label, Totals> series = new LinkedHashMap<>(named);
    series.put(OTHER, other);
    return series;
  }

  private boolean earnsAPlace(Row row) {
    if (row.label.kind.equals(OTHER.kind)) {
      return false;
    }
    return row.waited
        ? named.size() < MOST_NAMES
        : row.totals.get(0) >= NOTABLE_BYTES && named.size() < MOST_THAT_NEVER_WAITED;
  }
}
