package dev.allocpacer.it.cost;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One figure from each of several forks. */
final class Sample {
  private final List<Double> sorted = new ArrayList<>();

  void add(double value) {
    sorted.add(value);
    Collections.sort(sorted);
  }

  boolean isEmpty() {
    return sorted.isEmpty();
  }

  double median() {
    return quantile(0.5);
  }

  /** The median, with half the distance between the quartiles. */
  String describe(int decimals) {
    String number = "%,." + decimals + "f";
    return isEmpty()
        ? "fails"
        : String.format(
            Locale.ROOT, number + " +- " + number, median(), (quantile(0.75) - quantile(0.25)) / 2);
  }

  /** Returns this sample in units of another's median. */
  Sample relativeTo(Sample base) {
    Sample ratios = new Sample();
    if (!base.isEmpty()) {
      sorted.forEach(value -> ratios.add(value / base.median()));
    }
    return ratios;
  }

  private double quantile(double share) {
    double position = share * (sorted.size() - 1);
    double below = sorted.get((int) position);
    return below + (sorted.get((int) Math.ceil(position)) - below) * (position % 1);
  }
}
