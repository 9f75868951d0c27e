package dev.allocpacer.pacing.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatesTest {
  @ParameterizedTest
  @CsvSource({"1, 40", "100, 4000", "1000, 4000", "4000, 4000", "100000, 100000"})
  void aLongQueueWakesNoMoreOftenThanAShortOneButEachTaskOnceASecond(int waiting, long wakes) {
    assertThat(waiting * 1_000_000_000L / Gates.queuedSleepNanos(waiting)).isEqualTo(wakes);
  }
}
