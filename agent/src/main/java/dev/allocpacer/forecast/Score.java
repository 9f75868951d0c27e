package dev.allocpacer.forecast;

import dev.allocpacer.snapshot.Forecast;
import java.util.List;

/** Sets one quantity's predictions beside their outcomes. The controller writes, anyone reads. */
final class Score {
  private final String name;
  private final String unit;
  private volatile long count;
  private volatile double meanPredicted;
  private volatile double meanActual;
  private volatile double next;

  Score(String name, String unit) {
    this.name = name;
    this.unit = unit;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
  void record(double predicted, double actual) {
    long outcomes = count + 1;
    meanPredicted = meanPredicted + (predicted - meanPredicted) / outcomes;
    meanActual = meanActual + (actual - meanActual) / outcomes;
    count = outcomes;
  }

  void expect(double prediction) {
    next = prediction;
  }

  void addTo(List<Forecast> rows) {
    if (count > 0) {
      rows.add(new Forecast(name, unit, count, meanPredicted, meanActual, next));
    }
  }
}
