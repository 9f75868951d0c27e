package dev.allocpacer.metrics;

import dev.allocpacer.log.Text;
import dev.allocpacer.snapshot.Allocator;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/**
 * Turns a snapshot's allocators, which come and go, into series that are bounded over the JVM's
 * whole life and never decrease. A name that has a series keeps it; the rest are {@code (other)}.
 */
final class AllocatorTotals {
  static final int MOST_NAMES = 50;
  static final int LONGEST_NAME = 80;
  static final Label OTHER = new Label("(other)", "other");

  /** The remaining places are kept for allocators that wait, which matter most. */
  private static final int MOST_THAT_NEVER_WAITED = 30;

  /** Keeps the JVM's own threads and other bystanders from taking places at start-up. */
  private static final long NOTABLE_BYTES = 16L << 20;

  record Label(String name, String kind) {}

  record Totals(double bytes, double waits, double waitedMillis, double wouldWaitMillis) {
    static final Totals ZERO = new Totals(0, 0, 0, 0);

    Totals with(Totals that, DoubleBinaryOperator operator) {
      return new Totals(
          operator.applyAsDouble(bytes, that.bytes),
          operator.applyAsDouble(waits, that.waits),
          operator.applyAsDouble(waitedMillis, that.waitedMillis),
          operator.applyAsDouble(wouldWaitMillis, that.wouldWaitMillis));
    }
  }

  private final Map<Label, Totals> named = new LinkedHashMap<>();
  private Totals other = Totals.ZERO;

  Map<Label, Totals> update(List<Allocator> allocators) {
    Map<Label, Totals> now = new LinkedHashMap<>();
    Totals remainder = Totals.ZERO;
    for (Allocator allocator : allocators) {
      Totals totals =
          new Totals(
              (double) allocator.allocatedBytes(),
              (double) allocator.waits(),
              allocator.waitedMillis(),
              allocator.wouldWaitMillis());
      now.merge(labelOf(allocator), totals, (a, b) -> a.with(b, Double::sum));
      remainder = remainder.with(totals, Double::sum);
    }
    now.forEach(
        (label, totals) -> {
          if (named.containsKey(label) || earnsAPlace(label, totals)) {
            named.merge(label, totals, (a, b) -> a.with(b, Math::max));
          }
        });
    for (Totals totals : named.values()) {
      remainder = remainder.with(totals, (a, b) -> a - b);
    }
    // A newly named allocator takes its past out of the remainder, and a counter must not fall.
    other = other.with(remainder, Math::max);
    Map<Label, Totals> series = new LinkedHashMap<>(named);
    series.put(OTHER, other);
    return series;
  }

  private boolean earnsAPlace(Label label, Totals totals) {
    if (label.kind.equals(OTHER.kind)) {
      return false;
    }
    boolean waited = totals.waits > 0 || totals.wouldWaitMillis > 0;
    return waited
        ? named.size() < MOST_NAMES
        : totals.bytes >= NOTABLE_BYTES && named.size() < MOST_THAT_NEVER_WAITED;
  }

  private static Label labelOf(Allocator allocator) {
    String name = Text.printable(allocator.name());
    byte[] encoded =
        name.substring(0, Math.min(name.length(), LONGEST_NAME)).getBytes(StandardCharsets.UTF_8);
    // Names that differ only in broken surrogates are one series once they are sent as UTF-8.
    return new Label(new String(encoded, StandardCharsets.UTF_8), allocator.kind());
  }
}
