package dev.allocpacer.forecast;

import dev.allocpacer.snapshot.Forecast;
import dev.allocpacer.stats.Sequence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something measured once per collection, whose padded prediction is scored by the next sample. */
final class Quantity {
  private final Sequence samples = new Sequence();
  private final Score score;
  private final boolean ratio;
  private final @Nullable Quantity general;
  private final double timesGeneral;

  Quantity(String name, String unit) {
    this(name, unit, null, 1);
  }

  /** A special case, which goes by a multiple of the general one until it can be trusted. */
  Quantity(String name, String unit, @Nullable Quantity general, double timesGeneral) {
    this.score = new Score(name, unit);
    this.ratio = unit.equals("ratio");
    this.general = general;
    this.timesGeneral = timesGeneral;
  }

  void add(double sample) {
    if (samples.count() > 0 || (general != null && general.samples.count() > 0)) {
      score.record(predict(), sample);
    }
    samples.add(sample);
    score.expect(predict());
  }

  double predict() {
    if (general != null && !samples.trusted()) {
      return timesGeneral * general.predict();
    }
    return ratio ? samples.predictRatio() : samples.predictAmount();
  }

  Sequence samples() {
    return samples;
  }

  void addTo(List<Forecast> rows) {
    score.addTo(rows);
  }
}
