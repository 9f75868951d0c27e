package dev.allocpacer.rate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.snapshot.Forecast;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExtremeReadingsTest {
  private static final long[] SIZES = {0, 1, 1 << 20, 1L << 34, 1L << 46};
  private static final long[] STEPS_NANOS = {0, 1, 2_000_000, 86_400_000_000_000L};

  @ParameterizedTest
  @EnumSource
  void noReadingYieldsNanInfinityOrANegativeAllowance(Collector collector) {
    SplittableRandom random = new SplittableRandom(collector.ordinal());
    Forecasts forecasts = new Forecasts();
    List<Policy> policies =
        List.of(
            new AdaptivePolicy(forecasts, collector, new WaitBudget(0)),
            new ShenandoahPolicy(
                forecasts, Settings.defaults(), new Budget(0).taxed(), setup -> {}));
    OverheadLaw overhead = new OverheadLaw(forecasts, 0.1);
    HeapReading heap = new HeapReading();
    Demand demand = new Demand();
    Allowance allowance = new Allowance();
    for (int tick = 0; tick < 3000; tick++) {
      scramble(heap, demand, random);
      forecasts.update(heap, size(random));
      for (Policy policy : policies) {
        allowance.reset();
        policy.decide(heap, demand, allowance);
        overhead.decide(heap, allowance);
        assertSane(allowance);
        assertThat(policy.tax()).isFinite().isNotNegative();
      }
    }
    for (Forecast row : forecasts.rows()) {
      assertThat(row.meanPredicted() + row.meanActual() + row.next()).as(row.name()).isFinite();
    }
  }

  private static void assertSane(Allowance allowance) {
    assertThat(allowance.bytesPerSecond).isPositive();
    assertThat(allowance.burstBytes).isNotNegative().isNotNaN();
    assertThat(allowance.runwaySeconds).isNotNegative().isNotNaN();
    assertThat(allowance.roomBytes).isNotNegative().isNotNaN();
  }

  private static void scramble(HeapReading heap, Demand demand, SplittableRandom random) {
    heap.nowNanos += STEPS_NANOS[random.nextInt(STEPS_NANOS.length)];
    heap.maxBytes = Math.max(1, size(random));
    heap.usedBytes = size(random);
    heap.reserveBytes = size(random);
    heap.oldUsedBytes = size(random);
    heap.oldMaxBytes = size(random);
    heap.survivorBytes = size(random);
    heap.phase = GcPhase.values()[random.nextInt(GcPhase.values().length)];
    heap.oldCycleRunning = random.nextBoolean();
    heap.cycles += random.nextInt(3) / 2;
    heap.oldCycles += random.nextInt(3) / 2;
    heap.youngCollections += random.nextInt(3);
    heap.youngPauseMillis += random.nextInt(2) * 1000L;
    heap.pauseMillis = heap.youngPauseMillis;
    demand.lightBytesPerSecond = size(random);
    demand.largestBytes = size(random);
    demand.waiting = random.nextBoolean();
    demand.lightWork = random.nextBoolean();
    demand.delayNanos = STEPS_NANOS[random.nextInt(STEPS_NANOS.length)];
    demand.troubles += random.nextInt(50) / 49;
  }

  private static long size(SplittableRandom random) {
    return SIZES[random.nextInt(SIZES.length)];
  }
}
