package dev.allocpacer.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.snapshot.Forecast;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForecastTest {
  private static final long MB = 1 << 20;

  @Test
  void timeUntilFullFollowsFromPromotionAndPeriod() {
    PromotionStatistics statistics = new PromotionStatistics();
    statistics.youngCollection(2, 0.01, 30 * MB, 10 * MB);
    assertThat(statistics.valid()).as("no old cycle yet").isFalse();
    statistics.oldCycle(60, 1, 100 * MB);
    assertThat(statistics.valid()).isTrue();
    assertThat(statistics.consumptionRate()).isEqualTo(20 * MB);
    assertThat(statistics.secondsUntilFull(230 * MB)).isCloseTo(0.9 * 200 / 20, within(1e-4));
    assertThat(statistics.secondsUntilFull(10 * MB)).isZero();
    assertThat(statistics.oldCycleSeconds(300 * MB)).isCloseTo(3, within(1e-9));
  }

  @Test
  void whatEdenTookBetweenThePollsAroundACollectionCountsAsAllocated() {
    Forecasts forecasts = new Forecasts();
    HeapReading heap = new HeapReading();
    heap.maxBytes = 1000 * MB;
    heap.oldMaxBytes = heap.maxBytes;
    heap.collectedEdenBytes = 200 * MB;
    for (int collections = 0; collections <= 20; collections++) {
      heap.nowNanos += 100_000_000;
      heap.youngCollections = collections;
      heap.oldUsedBytes += 20 * MB;
      heap.usedBytes = heap.oldUsedBytes + 30 * MB;
      forecasts.update(heap, 0);
    }
    assertThat(forecasts.flow().allocatedBytes()).isEqualTo(20 * 200 * MB);
    assertThat(forecasts.promotion().survivalRatio()).isCloseTo(0.1, within(0.01));
  }

  @Test
  void anEmptyOldGenerationCountsAsOneMegabyte() {
    PromotionStatistics statistics = new PromotionStatistics();
    statistics.oldCycle(1, 0.5, 0);
    assertThat(statistics.oldCycleSeconds(4 * MB)).isEqualTo(2);
  }

  @Test
  void aSpecialCaseGoesByTheGeneralOneUntilItsThirdSample() {
    Quantity general = new Quantity("general", "ms");
    Quantity special = new Quantity("special", "ms", general, 1.1);
    for (int i = 0; i < 5; i++) {
      general.add(10);
    }
    special.add(40);
    special.add(40);
    assertThat(special.predict()).isCloseTo(11, within(1e-9));
    special.add(40);
    assertThat(special.predict()).isCloseTo(60, within(1e-9));
  }

  @Test
  void eachForecastIsScoredByTheSampleThatFollowedIt() {
    Quantity quantity = new Quantity("pause", "ms");
    quantity.add(1);
    quantity.add(1);
    quantity.add(1);
    List<Forecast> rows = new ArrayList<>();
    quantity.addTo(rows);
    assertThat(rows).containsExactly(new Forecast("pause", "ms", 2, (2 + 1.75) / 2, 1, 1.5));
  }
}
