package dev.allocpacer.it.cost;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;

/** One figure from each of several rounds, in their order. A round that failed has NaN. */
final class Sample {
  private final List<Double> rounds = new ArrayList<>();

  void add(double value) {
    rounds.add(value);
  }

  double median() {
    return quantile(0.5);
  }

  /** The median, with half the distance between the quartiles. */
  String describe(int decimals) {
    String number = "%,." + decimals + "f";
    return Double.isNaN(median())
        ? "fails"
        : String.format(
            Locale.ROOT, number + " +- " + number, median(), (quantile(0.75) - quantile(0.25)) / 2);
  }

  /** Divides round by round, which cancels a drift in the machine's speed. */
  Sample relativeTo(Sample base) {
    return combine(base, (value, other) -> value / other);
  }

  Sample minus(Sample base) {
    return combine(base, (value, other) -> value - other);
  }

  /** Returns each round's geometric mean. */
  static Sample geometricMean(List<Sample> samples) {
    Sample product = samples.stream().reduce((a, b) -> a.combine(b, (x, y) -> x * y)).orElseThrow();
    Sample mean = new Sample();
    product.rounds.forEach(value -> mean.add(Math.pow(value, 1.0 / samples.size())));
    return mean;
  }

  private Sample combine(Sample other, DoubleBinaryOperator operator) {
    Sample result = new Sample();
    for (int round = 0; round < rounds.size(); round++) {
      result.add(operator.applyAsDouble(rounds.get(round), other.rounds.get(round)));
    }
    return result;
  }

  private double quantile(double share) {
    List<Double> sorted = rounds.stream().filter(value -> !value.isNaN()).sorted().toList();
    if (sorted.isEmpty()) {
      return Double.NaN;
    }
    double position = share * (sorted.size() - 1);
    double below = sorted.get((int) position);
    return below + (sorted.get((int) Math.ceil(position)) - below) * (position % 1);
  }
}
