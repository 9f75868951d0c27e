package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublisherTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 100_000, 3_000_000, 12_000_000})
  void publishingKeepsToItsShareOfACore(long costNanos) {
    assertThat((double) costNanos / Publisher.intervalNanos(false, costNanos))
        .isLessThanOrEqualTo(0.0002);
    assertThat((double) costNanos / Publisher.intervalNanos(true, costNanos))
        .isLessThanOrEqualTo(0.005);
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0, 10_000_000_000L})
  void theFileIsNeitherWrittenInALoopNorLeftToGoStale(long costNanos) {
    assertThat(Publisher.intervalNanos(true, costNanos)).isBetween(1_000_000_000L, 5_000_000_000L);
    assertThat(Publisher.intervalNanos(false, costNanos))
        .isBetween(5_000_000_000L, 60_000_000_000L);
  }
}
