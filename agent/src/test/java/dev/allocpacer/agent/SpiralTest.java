package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpiralTest {
  private static final long MILLI = 1_000_000;
  private static final long LIMIT = 30_000 * MILLI;
  private static final int NEVER = -1;

  private final Spiral spiral = new Spiral();

  /** Returns the second at whose end the JVM is first in a spiral. */
  private int run(int seconds, long pausedMillisEach) {
    for (int second = 1; second <= seconds; second++) {
      if (spiral.add(1000 * MILLI, pausedMillisEach * MILLI, LIMIT)) {
        return second;
      }
    }
    return NEVER;
  }

  @Test
  void aJvmThatOnlyCollectsIsInASpiralAfterTheLimit() {
    assertThat(run(3600, 0)).isEqualTo(NEVER);
    assertThat(run(100, 1000)).as("an hour of health is no credit").isEqualTo(30);
  }

  @Test
  void runningTimePaysOffFiveTimesAsFast() {
    assertThat(run(100, 950)).isEqualTo((int) Math.ceil(30 / (0.95 - 5 * 0.05)));
  }

  @Test
  void aJvmThatRunsASixthOfTheTimeIsInNone() {
    assertThat(run(100_000, 833)).isEqualTo(NEVER);
    assertThat(spiral.hasDebt()).isFalse();
  }

  @Test
  void aSpiralIsNewsAgainOnlyAfterItsDebtWasPaid() {
    run(30, 1000);
    assertThat(spiral.isNews()).isTrue();
    run(5, 0);
    assertThat(run(100, 1000)).isEqualTo(25);
    assertThat(spiral.isNews()).isFalse();
    run(6, 0);
    run(30, 1000);
    assertThat(spiral.isNews()).isTrue();
  }
}
