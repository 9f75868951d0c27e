package dev.allocpacer.it.bench;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A limit on one figure of a paced row, written as in {@code full<=2} or {@code kept>=97}. */
record Bound(Measure measure, boolean upper, int limit) {
  private static final Pattern FORM = Pattern.compile("([a-z\\d-]+)([<>])=(\\d{1,9})");

  static Bound parse(String text) {
    Matcher parts = FORM.matcher(text);
    for (Measure measure : Measure.values()) {
      if (parts.matches() && measure.label().equals(parts.group(1))) {
        return new Bound(measure, parts.group(2).equals("<"), Integer.parseInt(parts.group(3)));
      }
    }
    throw new IllegalArgumentException("'" + text + "' is not a bound such as full<=2");
  }

  /** Says how the row breaks this bound, if it does. */
  Optional<String> breach(Comparison comparison) {
    return measure.values(comparison).stream()
        .filter(value -> upper ? value > limit : value < limit)
        .findFirst()
        .map(
            value ->
                "%s is %s, not %s %d"
                    .formatted(measure.label(), Table.digits(value), upper ? "<=" : ">=", limit));
  }
}
