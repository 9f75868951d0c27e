package dev.allocpacer.gc.events;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FloodTest {
  private final Flood flood = new Flood();
  private long count = 5000;
  private long nowNanos = -7_000_000_000L;

  /** Returns how often the answer changed. */
  private int collect(int collections, long everyMillis) {
    int changes = 0;
    for (int i = 0; i < collections; i++) {
      nowNanos += everyMillis * 1_000_000;
      changes += flood.update(++count, nowNanos) ? 1 : 0;
    }
    return changes;
  }

  @Test
  void aSteadyRateOrAShortBurstIsNoFlood() {
    assertThat(collect(1000, 30) + collect(5, 3000) + collect(90, 1) + collect(5, 3000)).isZero();
  }

  @Test
  void aFloodBeginsOnceAndEndsWhenCollectionsAreRareAgain() {
    assertThat(collect(1000, 7)).isOne();
    assertThat(flood.isOn()).isTrue();
    assertThat(collect(6, 1000)).isOne();
    assertThat(flood.isOn()).isFalse();
  }
}
