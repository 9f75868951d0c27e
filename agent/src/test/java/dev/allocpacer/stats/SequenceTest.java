package dev.allocpacer.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class SequenceTest {
  private static void assertPredictions(double[] samples, double... expected) {
    Sequence sequence = new Sequence(0.5);
    for (int i = 0; i < samples.length; i++) {
      sequence.add(samples[i]);
      assertThat(sequence.predict()).isCloseTo(expected[i], within(1e-4));
    }
  }

  @Test
  void paddingShrinksAsEqualSamplesArrive() {
    assertPredictions(new double[] {1, 1, 1, 1, 1}, 2, 1.75, 1.5, 1.25, 1);
  }

  @Test
  void unevenSamplesArePaddedByTheirDeviation() {
    assertPredictions(new double[] {0.5, 0.2, 0.5, 0.2, 2.0}, 1, 0.7175, 0.6555, 0.45737, 1.23571);
  }

  @Test
  void withoutSigmaThePredictionIsTheMean() {
    Sequence sequence = new Sequence(0);
    assertThat(sequence.predict()).isZero();
    sequence.add(5);
    assertThat(sequence.predict()).isEqualTo(5);
  }

  @Test
  void ratiosAreClampedAndAmountsAreNeverNegative() {
    Sequence sequence = new Sequence(0.5);
    sequence.add(100);
    assertThat(sequence.predictRatio()).isEqualTo(1);
    for (int i = 0; i < 3; i++) {
      sequence.add(2);
    }
    assertThat(sequence.predictRatio()).isEqualTo(1);
    for (int i = 0; i < 4; i++) {
      sequence.add(-200);
    }
    assertThat(sequence.predictRatio()).isZero();
    assertThat(sequence.predictAmount()).isZero();
  }

  @Test
  void onlyTheLastTenSamplesAreKept() {
    Sequence sequence = new Sequence();
    for (int sample = 20; sample >= 1; sample--) {
      sequence.add(sample);
    }
    assertThat(sequence.maxOfLast(20)).isEqualTo(10);
    assertThat(sequence.meanOfLast(5)).isEqualTo(3);
  }
}
