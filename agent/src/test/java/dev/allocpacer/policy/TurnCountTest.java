package dev.allocpacer.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TurnCountTest {
  private final TurnCount count = new TurnCount();
  private long nowNanos;

  private int after(double seconds, boolean shortOfMemory, boolean queueing) {
    int turns = 0;
    for (int tick = 0; tick < seconds * 100; tick++) {
      nowNanos += 10_000_000;
      turns = count.update(nowNanos, shortOfMemory, queueing, 0.3);
    }
    return turns;
  }

  @Test
  void itDoublesAfterEachCalmSpellButOnlyWhileTasksQueue() {
    assertThat(after(0.5, false, true)).isOne();
    assertThat(after(1, false, true)).isEqualTo(4);
    assertThat(after(60, false, false)).isEqualTo(4);
  }

  @Test
  void aFailedTryIsTakenBackAndEachPutsTheNextOffForLonger() {
    assertThat(after(0.7, false, true)).isEqualTo(2);
    assertThat(after(0.01, true, true)).isOne();
    assertThat(after(7.9, false, true)).isOne();
    assertThat(after(0.3, false, true)).isEqualTo(2);
    assertThat(after(0.01, true, true)).isOne();
    assertThat(after(15, false, true)).isOne();
  }

  @Test
  void lastingShortageHalvesItOncePerCycle() {
    assertThat(after(2.5, false, true)).isEqualTo(16);
    assertThat(after(0.2, true, true)).isEqualTo(8);
    assertThat(after(0.3, true, true)).isEqualTo(4);
  }
}
