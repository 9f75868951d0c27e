package dev.allocpacer.stats;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BackOffTest {
  private static final long MINUTE = 60_000_000_000L;

  private final BackOff rest = new BackOff(2 * MINUTE);

  /** Wraps during the first rest. */
  private long nowNanos = Long.MAX_VALUE - MINUTE;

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

  @Test
  void tenMinutesWithoutAFailureAfterARestStartThemOver() {
    assertFailureRestsFor(2);
    nowNanos += 9 * MINUTE;
    assertFailureRestsFor(4);
    nowNanos += 11 * MINUTE;
    assertFailureRestsFor(2);
    assertFailureRestsFor(4);
  }

  private void assertFailureRestsFor(int minutes) {
    rest.failed(nowNanos);
    nowNanos += minutes * MINUTE;
    assertThat(rest.isResting(nowNanos - 1)).isTrue();
    assertThat(rest.isResting(nowNanos + 1)).isFalse();
  }
}
