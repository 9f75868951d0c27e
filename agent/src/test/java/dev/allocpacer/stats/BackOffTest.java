package dev.allocpacer.stats;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BackOffTest {
  private static final long MINUTE = 60_000_000_000L;

  private final BackOff rest = new BackOff(2 * MINUTE);

  @Test
  void thereIsNoRestBeforeAFailureWhereverTheClockStarts() {
    assertThat(rest.isResting(-MINUTE)).isFalse();
  }

  @Test
  void restsDoubleUpToTenMinutesAndASuccessStartsThemOver() {
    for (int minutes : new int[] {2, 4, 8, 10, 10}) {
      assertFailureRestsFor(minutes);
    }
    rest.succeeded();
    assertFailureRestsFor(2);
  }

  private void assertFailureRestsFor(int minutes) {
    long wrapping = Long.MAX_VALUE - MINUTE;
    rest.failed(wrapping);
    assertThat(rest.isResting(wrapping + minutes * MINUTE - 1)).isTrue();
    assertThat(rest.isResting(wrapping + minutes * MINUTE + 1)).isFalse();
  }
}
