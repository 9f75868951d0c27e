package dev.allocpacer.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdaptivePolicyTest {
  private static final double MB = Simulation.MB;

  /** The heavy allocator's demand in MB a second, over time. All overload a 640 MB heap. */
  enum Load {
    STEADY(seconds -> 3000),
    STEP_3X(seconds -> seconds < 15 ? 300 : 900),
    STEP_11X(seconds -> seconds < 15 ? 200 : 2200),
    OSCILLATION(seconds -> 1200 + 1200 * Math.sin(seconds * 2)),
    BURSTS(seconds -> (int) seconds % 2 == 0 ? 3000 : 0),
    JITTER(seconds -> new SplittableRandom((long) (seconds * 50)).nextDouble(4000));

    final DoubleUnaryOperator demand;

    Load(DoubleUnaryOperator demand) {
      this.demand = demand;
    }
  }

  private static SimulatedHeap.Concurrent heap(Collector collector) {
    return new SimulatedHeap.Concurrent(collector, 640, 200);
  }

  private static Simulation measured(Simulation simulation, DoubleUnaryOperator demand) {
    return simulation.run(5, demand).measureFromHere().run(25, demand);
  }

  @ParameterizedTest
  @EnumSource
  void theLightAllocatorNeverStallsAndMostThroughputIsKept(Load load) {
    for (Collector collector : List.of(Collector.ZGC, Collector.SHENANDOAH)) {
      for (long seed = 0; seed < 3; seed++) {
        Simulation alone = measured(new Simulation(heap(collector), seed), load.demand);
        Simulation paced = measured(new Simulation(heap(collector), seed).paced(), load.demand);
        assertThat(alone.lightStalledSeconds).as("unpaced %s", collector).isPositive();
        assertThat(paced.lightStalledSeconds).as("%s", collector).isZero();
        assertThat(paced.heavyBytes / alone.heavyBytes).as("%s", collector).isGreaterThan(0.8);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"128, 40, 4", "2048, 700, 16", "16384, 4000, 100"})
  void theSameDefaultsHoldForAnyHeap(double maxMb, double liveMb, double lightMbPerSecond) {
    Simulation paced =
        new Simulation(new SimulatedHeap.Concurrent(Collector.ZGC, maxMb, liveMb), 1).paced();
    paced.lightMbPerSecond = lightMbPerSecond;
    paced.run(40, seconds -> 4000).measureFromHere().run(60, seconds -> 4000);
    assertThat(paced.waitedSeconds).isPositive();
    assertThat(paced.lightStalledSeconds).isZero();
  }

  @Test
  void lateNotificationsChangeNothing() {
    Simulation paced = new Simulation(heap(Collector.ZGC), 1).paced();
    paced.notificationDelaySeconds = 2;
    assertThat(paced.run(20, Load.STEADY.demand).lightStalledSeconds).isZero();
  }

  @Test
  void aCrowdIsNeverLetGoAllAtOnce() {
    Simulation paced = new Simulation(heap(Collector.ZGC), 1).paced();
    paced.demand.waiters = 100;
    paced.run(5, Load.STEADY.demand).measureFromHere();
    for (int step = 0; step < 2000; step++) {
      paced.run(0.001, Load.STEADY.demand);
      assertThat(paced.allowance.burstBytes).isLessThan(64 * MB);
    }
    assertThat(paced.lightStalledSeconds).isZero();
  }

  @Test
  void aHealthyHeapIsNeverArmed() {
    Simulation paced =
        new Simulation(new SimulatedHeap.Concurrent(Collector.ZGC, 4096, 200), 1).paced();
    assertThat(paced.run(120, seconds -> 200).armedSeconds).isZero();
  }

  @Test
  void aFullHeapThatCopesIsLeftAlone() {
    Simulation paced =
        new Simulation(new SimulatedHeap.Concurrent(Collector.ZGC, 640, 544), 1).paced();
    Simulation alone = new Simulation(new SimulatedHeap.Concurrent(Collector.ZGC, 640, 544), 1);
    assertThat(measured(alone, seconds -> 20).lightStalledSeconds).isZero();
    // One stall during start-up engages pacing, which then has to find that it is not needed.
    paced.demand.troubles++;
    assertThat(measured(paced.run(5, seconds -> 20), seconds -> 20).waitedSeconds).isZero();
  }

  @Test
  void pacingEndsWithTheOverload() {
    Simulation paced = new Simulation(heap(Collector.ZGC), 1).paced();
    assertThat(paced.run(5, Load.STEADY.demand).allowance.bounded()).isTrue();
    assertThat(paced.run(10, seconds -> 0).allowance.armed).isFalse();
  }

  @Test
  void aSlowlyGrowingLiveSetIsFollowed() {
    SimulatedHeap heap = heap(Collector.ZGC);
    Simulation paced = new Simulation(heap, 1).paced();
    paced.leak = 0.01;
    measured(paced, Load.STEADY.demand);
    assertThat(heap.live).isGreaterThan(300 * MB);
    assertThat(paced.lightStalledSeconds).isZero();
  }

  @Test
  void aLeakStandsPacingDownUntilMemoryIsBack() {
    SimulatedHeap heap = heap(Collector.ZGC);
    Simulation paced = new Simulation(heap, 1).paced();
    paced.leak = 0.5;
    assertThat(paced.run(15, Load.STEADY.demand).allowance.reason).isEqualTo(Reason.LEAK);
    assertThat(paced.allowance.bounded()).isFalse();
    paced.leak = 0;
    heap.live = 200 * MB;
    assertThat(measured(paced, Load.STEADY.demand).lightStalledSeconds).isZero();
  }

  @Test
  void oneOldCycleThatLeavesNoRoomShowsALeakIfNoOtherFollows() {
    SimulatedHeap.Concurrent heap = heap(Collector.ZGC);
    heap.generational = true;
    Simulation paced = new Simulation(heap, 1).paced().run(5, Load.STEADY.demand);
    while (!heap.reading.oldCycleRunning) {
      paced.run(0.002, Load.STEADY.demand);
    }
    heap.live = 610 * MB;
    heap.oldCyclesLeft = 1;
    assertThat(paced.run(3, Load.STEADY.demand).allowance.reason).isEqualTo(Reason.LEAK);
    // The young cycles that go on are no sign of recovery.
    assertThat(paced.measureFromHere().run(20, Load.STEADY.demand).waitedSeconds).isZero();
  }

  @Test
  void loadingDataOnG1IsNoReasonToHoldTheWorkThatFollows() {
    SimulatedHeap.Generational heap = new SimulatedHeap.Generational(Collector.G1, 640, 0);
    Simulation paced = new Simulation(heap, 1).paced();
    paced.lightMbPerSecond = 0;
    paced.demand.alone = true;
    paced.leak = 1;
    heap.survival = 1;
    paced.run(0.28, seconds -> 2000);
    assertThat(heap.reading.oldUsedBytes).isGreaterThan((long) (520 * MB));
    paced.demand.alone = false;
    paced.leak = 0;
    heap.survival = 0;
    assertThat(paced.run(20, seconds -> 66).waitedSeconds).isZero();
  }

  @Test
  void largeArraysThatDieYoungOnG1AreLeftAlone() {
    SimulatedHeap.Generational heap = new SimulatedHeap.Generational(Collector.G1, 640, 300);
    heap.survival = 0;
    heap.passingArrayBytes = 250 * MB;
    Simulation paced = new Simulation(heap, 1).paced();
    assertThat(paced.run(20, seconds -> 8000).waitedSeconds).isZero();
  }

  @Test
  void oneMixedCollectionThatEndsInAFullOneStandsPacingDown() {
    SimulatedHeap.Generational heap = new SimulatedHeap.Generational(Collector.G1, 640, 200);
    Simulation paced = new Simulation(heap, 1).paced().run(5, seconds -> 5000).measureFromHere();
    heap.mixedCollectionsFail = true;
    while (paced.troubles() == 0) {
      paced.run(0.01, seconds -> 5000);
    }
    assertThat(paced.run(0.01, seconds -> 5000).allowance.reason)
        .isEqualTo(Reason.FULL_COLLECTIONS);
  }

  @Test
  void aStuckCollectorStandsPacingDown() {
    SimulatedHeap.Concurrent heap = heap(Collector.ZGC);
    Simulation paced = new Simulation(heap, 1).paced().run(5, Load.STEADY.demand);
    heap.hung = true;
    assertThat(paced.run(6, Load.STEADY.demand).allowance.reason).isEqualTo(Reason.STUCK);
  }

  @Test
  void aSmallHiddenReserveIsLearnt() {
    SimulatedHeap.Concurrent heap = heap(Collector.SHENANDOAH);
    heap.hiddenReserve = 20 * MB;
    Simulation paced = measured(new Simulation(heap, 1).paced(), Load.STEADY.demand);
    assertThat(paced.troubles()).isLessThan(heap.reading.cycles / 10);
  }

  @Test
  void troubleThatWaitingCannotPreventStandsPacingDown() {
    Simulation paced = new Simulation(heap(Collector.ZGC), 1).paced();
    for (int cycle = 0; cycle < 20; cycle++) {
      paced.demand.troubles++;
      paced.run(0.4, Load.STEADY.demand);
    }
    assertThat(paced.allowance.reason).isEqualTo(Reason.NOT_HELPING);
  }

  @Test
  void occasionalFullCollectionsOnG1DespitePacingStandItDown() {
    Simulation paced = new Simulation(new SimulatedHeap.Generational(Collector.G1, 640, 200), 1);
    paced.paced().run(5, seconds -> 5000);
    for (int failure = 0; failure < 2; failure++) {
      assertThat(paced.allowance.reason.standsDown()).isFalse();
      paced.demand.troubles++;
      paced.run(6, seconds -> 5000);
    }
    assertThat(paced.allowance.reason).isEqualTo(Reason.FULL_COLLECTIONS);
  }

  @Test
  void aThreadThatIsAloneDoesNotWait() {
    Simulation paced = new Simulation(heap(Collector.ZGC), 1).paced();
    paced.demand.alone = true;
    assertThat(paced.run(10, Load.STEADY.demand).waitedSeconds).isZero();
  }

  @Test
  void g1FinishesMarkingAndIsNotStarvedOfMixedCollections() {
    Simulation alone = new Simulation(new SimulatedHeap.Generational(Collector.G1, 640, 200), 1);
    Simulation paced = new Simulation(new SimulatedHeap.Generational(Collector.G1, 640, 200), 1);
    measured(alone, seconds -> 5000);
    measured(paced.paced(), seconds -> 5000);
    assertThat(alone.troubles()).isGreaterThan(10);
    assertThat(paced.troubles()).isZero();
    assertThat(paced.heavyBytes / alone.heavyBytes).isGreaterThan(0.35);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.1})
  void pausesAreHeldToTheOverheadTarget(double target) {
    SimulatedHeap heap = new SimulatedHeap.Generational(Collector.PARALLEL, 640, 200);
    Simulation paced = new Simulation(heap, 1).withOverheadTarget(target).run(20, seconds -> 5000);
    long before = heap.reading.pauseMillis;
    paced.run(120, seconds -> 5000);
    assertThat((heap.reading.pauseMillis - before) / 120e3).isBetween(target / 2, target * 1.2);
  }

  @Test
  void anOverheadTargetThatIsMetCostsNothing() {
    SimulatedHeap heap = new SimulatedHeap.Generational(Collector.PARALLEL, 640, 100);
    Simulation paced = new Simulation(heap, 1).withOverheadTarget(0.1);
    assertThat(paced.run(120, seconds -> 100).armedSeconds).isZero();
  }
}
