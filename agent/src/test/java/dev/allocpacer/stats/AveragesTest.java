package dev.allocpacer.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class AveragesTest {
  @Test
  void theAdaptiveAverageBeginsAsAPlainMean() {
    AdaptiveAverage average = new AdaptiveAverage(25);
    double[] expected = {10, 15, 19.95, 24.9625, 31.221875};
    for (int i = 0; i < expected.length; i++) {
      average.add(10.0 * (i + 1));
      assertThat(average.value()).isCloseTo(expected[i], within(1e-9));
    }
  }

  @Test
  void theFirstSampleWeighsAHundredAndLaterOnesFifty() {
    ExponentialAverage average = new ExponentialAverage();
    average.add(8);
    assertThat(average.value()).isEqualTo(8);
    average.add(3);
    assertThat(average.value()).isEqualTo(5.5);
  }

  @Test
  void aSteadyRateIsExactWhateverTheIntervals() {
    DecayingRate rate = new DecayingRate(1);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 100; i++) {
      double seconds = random.nextDouble(0.001, 2);
      rate.add(70 * seconds, seconds);
      assertThat(rate.perSecond()).isCloseTo(70, within(1e-6));
    }
  }
}
