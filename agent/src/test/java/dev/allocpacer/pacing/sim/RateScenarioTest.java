package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.rate.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that allocate faster than a concurrent collector frees memory, beside a light one. */
class RateScenarioTest {
  private static final double MB = ModelHeap.MB;

  /** The heavy threads' demand in MB a second, over time. All overload a 640 MB heap. */
  enum Load {
    STEADY(seconds -> 3000),
    STEP_3X(seconds -> seconds < 10 ? 300 : 900),
    STEP_11X(seconds -> seconds < 10 ? 200 : 2200),
    OSCILLATION(seconds -> 1200 + 1200 * Math.sin(seconds * 2)),
    BURSTS(seconds -> (int) seconds % 2 == 0 ? 3000 : 0),
    JITTER(seconds -> new SplittableRandom((long) (seconds * 50)).nextDouble(4000));

    final DoubleUnaryOperator demand;

    Load(DoubleUnaryOperator demand) {
      this.demand = demand;
    }
  }

  private final List<Looper> batch = new ArrayList<>();
  private Looper light;

  private static ConcurrentHeap zgc() {
    return new ConcurrentHeap(Collector.ZGC, 640, 200);
  }

  private World with(World world, int threads, double lightMb, DoubleUnaryOperator demand) {
    batch.clear();
    for (int i = 0; i < threads; i++) {
      batch.add(
          new Looper(world, "batch-" + i, seconds -> demand.applyAsDouble(seconds) / threads));
    }
    light = new Looper(world, "request", seconds -> lightMb);
    light.catchesUp = true;
    return world;
  }

  private World paced(ModelHeap heap, DoubleUnaryOperator demand) {
    return with(new World(heap, 1).paced(""), 2, 16, demand);
  }

  private static World measured(World world) {
    return world.run(5).measureFromHere().run(15);
  }

  private static void assertLightIsUntouched(World world) {
    assertThat(world.stalledSeconds("request")).as("stalled").isZero();
    assertThat(world.waitedSeconds("request")).as("waited").isZero();
  }

  @ParameterizedTest
  @EnumSource
  void theLightThreadNeverStallsAndMostThroughputIsKept(Load load) {
    for (Heaps heaps : List.of(Heaps.ZGC, Heaps.SHENANDOAH)) {
      for (long seed = 0; seed < 2; seed++) {
        World alone = measured(with(new World(heaps.of(640, 200), seed), 2, 16, load.demand));
        World paced =
            measured(
                with(
                    new World(heaps.of(640, 200), seed).paced("tolerance=0ms"),
                    2,
                    16,
                    load.demand));
        World byDefault =
            measured(with(new World(heaps.of(640, 200), seed).paced(""), 2, 16, load.demand));
        assertThat(alone.stalledSeconds("request")).as("unpaced %s", heaps).isPositive();
        assertLightIsUntouched(paced);
        // The first stall of an overload is the evidence that pacing is worth its cost.
        assertThat(byDefault.troubles()).as("%s", heaps).isLessThanOrEqualTo(2);
        assertThat(paced.mbPerSecond("batch") / alone.mbPerSecond("batch"))
            .as("%s", heaps)
            .isGreaterThan(0.8);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"128, 40, 4, 2", "2048, 700, 16, 8", "16384, 4000, 100, 64"})
  void theSameDefaultsHoldForAnyHeapAndMachine(
      double maxMb, double liveMb, double lightMb, int processors) {
    ModelHeap heap = Heaps.ZGC.of(maxMb, liveMb);
    heap.processors = processors;
    World paced = with(new World(heap, 1).paced(""), processors, lightMb, seconds -> 12_000);
    paced.run(12).measureFromHere().run(10);
    assertThat(paced.waitedSeconds("batch")).isPositive();
    assertLightIsUntouched(paced);
  }

  @Test
  void lateNotificationsChangeNothing() {
    World paced = paced(zgc(), Load.STEADY.demand);
    paced.notificationDelaySeconds = 2;
    assertLightIsUntouched(paced.run(2).measureFromHere().run(8));
  }

  @Test
  void aFastLightThreadHasHeadroomKeptForIt() {
    assertLightIsUntouched(
        measured(with(new World(zgc(), 1).paced(""), 2, 100, Load.STEADY.demand)));
  }

  @Test
  void aCrowdOfThreadsThatAreEachLighterThanTheLightOneIsHeldAndNeverLetGoAllAtOnce() {
    World paced = with(new World(zgc(), 1).paced(""), 200, 16, Load.STEADY.demand);
    paced.run(4).measureFromHere();
    for (int step = 0; step < 2000; step++) {
      assertThat(paced.run(0.001).pacer().status().budgetBytes()).isLessThan(64L << 20);
    }
    assertLightIsUntouched(paced);
  }

  @Test
  void aSlowThreadIsSparedThoughItHasTheFastOnesName() {
    World paced = paced(zgc(), Load.STEADY.demand);
    Looper slow = new Looper(paced, "batch-9", seconds -> 16);
    measured(paced);
    assertThat(slow.waitedSeconds + slow.stalledSeconds).isZero();
  }

  @Test
  void aLightThreadThatCatchesUpIsExcused() {
    World paced = paced(zgc(), Load.STEADY.demand);
    Looper bursty = new Looper(paced, "timer", seconds -> seconds % 2 < 0.008 ? 1500 : 0);
    measured(paced);
    assertThat(bursty.waitedSeconds).isZero();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.6, 2})
  void lightRequestsOfAnySizeAreSparedBesideLargeOnesInOnePool(double requestMb) {
    for (int seed = 1; seed <= 3; seed++) {
      World paced = new World(zgc(), seed).paced("tolerance=0ms");
      Pool pool = paced.pool("http", 32);
      Pool.Client requests = pool.atRate(Work.request(requestMb), 30);
      pool.inLoop(Work.export(60, 0).inPages(1, 0), 4);
      measured(paced);
      assertThat(paced.waitedSeconds("http")).isPositive();
      assertThat(requests.waited).isZero();
      assertThat(requests.p99()).isLessThan(0.01);
    }
  }

  @Test
  void smallTasksAreHeldWhenTheyAreTheLoad() {
    World paced = with(new World(zgc(), 1).paced(""), 0, 16, seconds -> 0);
    paced.pool("batch", 4).inLoop(Work.request(1), 4);
    assertLightIsUntouched(measured(paced));
    assertThat(paced.waitedSeconds("batch")).isPositive();
  }

  @Test
  void heavyTasksTakeTurnsSoThatTheCollectorHasLessToMark() {
    Seeds.each(
        seed -> {
          World paced = new World(new ConcurrentHeap(Collector.ZGC, 448, 200), seed).paced("");
          Pool pool = paced.pool("http", 32);
          pool.atRate(Work.request(0.05), 300);
          Pool.Client exports = pool.inLoop(Work.export(40, 0.2).inPages(1, 0), 4);
          paced.run(4).measureFromHere().run(5);
          assertThat(exports.queuedEarly).isGreaterThan(exports.done() / 2);
          assertThat(paced.troubles()).isZero();
        });
  }

  @Test
  void mediumTasksDoNotWaitForTheTurnOfFarLargerOnes() {
    World paced = new World(new ConcurrentHeap(Collector.ZGC, 448, 200), 1).paced("tolerance=0ms");
    Pool pool = paced.pool("http", 32);
    pool.atRate(Work.request(0.05), 300);
    Pool.Client exports = pool.inLoop(Work.export(100, 0.5).inPages(0.5, 0.003), 2);
    Pool.Client reports = pool.inLoop(Work.export(10, 0.5).inPages(1, 0).ofKind(Work.REPORT), 2);
    measured(paced);
    assertThat(exports.done()).isGreaterThan(4);
    assertThat(reports.done()).isGreaterThan(10 * exports.done());
  }

  @ParameterizedTest
  @EnumSource(names = {"ZGC", "SHENANDOAH"})
  void largeArraysDoNotStallTheLightThread(Heaps heaps) {
    World paced = paced(heaps.of(640, 200), Load.STEADY.demand);
    batch.forEach(thread -> thread.arrayMb = 16);
    assertLightIsUntouched(measured(paced));
  }

  @Test
  void headroomForHugeArraysDoesNotStarveThoseWhoMakeThem() {
    World paced = paced(Heaps.SHENANDOAH.of(640, 200), Load.STEADY.demand);
    batch.forEach(thread -> thread.arrayMb = 80);
    assertThat(measured(paced).mbPerSecond("batch")).isGreaterThan(300);
  }

  @Test
  void aCollectorThatWaitsForTheHeapToFillIsNotStarved() {
    ConcurrentHeap heap = zgc();
    heap.startsAtFreeShare = 0.02;
    World paced = measured(paced(heap, Load.STEADY.demand));
    assertThat(paced.mbPerSecond("batch")).isGreaterThan(400);
  }

  @Test
  void aHealthyHeapIsNeverArmed() {
    assertThat(paced(Heaps.ZGC.of(4096, 200), seconds -> 200).run(60).armedSeconds).isZero();
  }

  @Test
  void aFullHeapThatCopesIsLeftAlone() {
    World alone = with(new World(Heaps.ZGC.of(640, 544), 1), 1, 16, seconds -> 20);
    assertThat(measured(alone).stalledSeconds("request")).isZero();
    World paced = with(new World(Heaps.ZGC.of(640, 544), 1).paced(""), 1, 16, seconds -> 20).run(1);
    // One stall during start-up engages pacing, which then has to find that it is not needed.
    paced.pacer().noteTrouble();
    assertThat(measured(paced.run(5)).waitedSeconds("")).isZero();
  }

  @Test
  void aLongYoungPauseInAFullG1ThatCopesHoldsNobodyUp() {
    World paced = with(new World(Heaps.G1.of(640, 580), 1).paced(""), 1, 16, seconds -> 50);
    for (int pause = 0; pause < 10; pause++) {
      paced.run(0.3).heap.pause(0.12);
    }
    assertThat(paced.run(5).waitedSeconds("")).isZero();
  }

  @Test
  void pacingEndsWithTheOverload() {
    World paced = paced(zgc(), seconds -> seconds < 5 ? 3000 : 0);
    assertThat(paced.run(4.9).pacer().status().allowedBytesPerSecond()).isNotNull();
    assertThat(paced.run(10).armed()).isFalse();
  }

  @Test
  void aSlowlyGrowingLiveSetIsFollowed() {
    World paced = paced(zgc(), Load.STEADY.demand);
    batch.forEach(thread -> thread.keeps = 0.015);
    assertLightIsUntouched(measured(paced));
    assertThat(paced.heap.live()).isGreaterThan(300 * MB);
  }

  @Test
  void aSmallHiddenReserveIsLearnt() {
    ConcurrentHeap heap = new ConcurrentHeap(Collector.SHENANDOAH, 640, 200);
    heap.hiddenReserve = 20 * MB;
    World paced = measured(paced(heap, Load.STEADY.demand)).run(30);
    assertThat(paced.troubles()).isLessThan(heap.reading.cycles / 10);
  }

  @Test
  void aBatchJobWithNobodyToProtectIsNotPaced() {
    World paced = with(new World(zgc(), 1).paced(""), 4, 0, Load.STEADY.demand);
    assertThat(measured(paced).troubles()).isPositive();
    assertThat(paced.waitedSeconds("")).isZero();
    assertThat(paced.wasIn(Reason.NOBODY)).isTrue();
  }

  /** Heavy stages, between which a scheduler's thread hands out the next one. */
  private World stagedJob(long seed, DoubleUnaryOperator requestMb) {
    World world = new World(zgc(), seed).paced("");
    for (int i = 0; i < 2; i++) {
      batch.add(new Looper(world, "batch-" + i, seconds -> seconds % 0.3 < 0.25 ? 1500 : 0));
    }
    new Looper(
        world,
        "scheduler",
        seconds -> seconds % 0.3 > 0.26 && batch.stream().noneMatch(Looper::isWaiting) ? 30 : 0);
    new Looper(world, "request", requestMb).catchesUp = true;
    return world;
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aBatchJobsOwnSchedulerIsNobodyToProtect(long seed) {
    World paced = stagedJob(seed, seconds -> 0).run(10).measureFromHere().run(60);
    assertThat(paced.troubles()).isPositive();
    assertThat(paced.waitedSeconds("")).isZero();
    assertThat(paced.wasIn(Reason.NOBODY)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void requestsThatBeginBesideSuchAJobAreProtected(long seed) {
    World paced = stagedJob(seed, seconds -> seconds < 15 ? 0 : 2).run(40);
    assertLightIsUntouched(paced.measureFromHere().run(20));
  }

  @Test
  void stallsWithinTheToleranceAreNotWorthAnyThroughput() {
    World paced = with(new World(zgc(), 1).paced("tolerance=2s"), 2, 16, Load.STEADY.demand);
    assertThat(measured(paced).stalledSeconds("request")).isPositive();
    assertThat(paced.waitedSeconds("")).isZero();
    assertThat(paced.armedSeconds).isLessThan(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "tolerance=0ms"})
  void aThreadThatIsAloneDoesNotWait(String options) {
    World paced = with(new World(zgc(), 1).paced(options), 1, 0, Load.STEADY.demand);
    assertThat(paced.run(10).waitedSeconds("")).isZero();
  }

  @Test
  void g1FinishesMarkingAndIsNotStarvedOfMixedCollections() {
    World alone = with(new World(new G1Heap(640, 200), 1), 2, 16, Load.STEADY.demand);
    batch.forEach(thread -> thread.churn = 0.25);
    World paced = paced(new G1Heap(640, 200), Load.STEADY.demand);
    batch.forEach(thread -> thread.churn = 0.25);
    assertThat(measured(alone).troubles()).isGreaterThan(5);
    assertThat(measured(paced).troubles()).isZero();
    assertThat(paced.mbPerSecond("batch") / alone.mbPerSecond("batch")).isGreaterThan(0.35);
  }

  @Test
  void loadingDataOnG1IsNoReasonToHoldTheWorkThatFollows() {
    World paced = new World(new G1Heap(640, 0), 1).paced("");
    Looper main = new Looper(paced, "main", seconds -> paced.heap.live() < 530 * MB ? 1500 : 0);
    main.keeps = 1;
    while (paced.heap.live() < 529 * MB) {
      assertThat(paced.run(0.01).seconds()).isLessThan(3);
    }
    paced.run(0.2);
    assertThat(with(paced, 1, 16, seconds -> 50).run(20).waitedSeconds("")).isZero();
  }

  @Test
  void aSlowThreadWithTheFastOnesNameIsFoundWithinSecondsAlthoughTheHeapIsFull() {
    World paced = with(new World(zgc(), 1).paced(""), 2, 0, Load.STEADY.demand);
    Looper slow = new Looper(paced, "batch-9", seconds -> 16);
    paced.run(3).measureFromHere().run(3);
    assertThat(slow.waitedSeconds + slow.stalledSeconds).isZero();
  }

  @Test
  void aSlowThreadStaysProtectedWhenWaitsHaveMadeTheOthersAlmostAsSlow() {
    World paced = with(new World(zgc(), 1).paced(""), 6, 0, seconds -> 9000);
    Looper slow = new Looper(paced, "batch-9", seconds -> 48);
    paced.run(5).measureFromHere().run(25);
    assertThat(slow.stalledSeconds).isZero();
  }

  @Test
  void twoLongStallsOfACollectorThatIsUsuallyQuickAreSoonForgotten() {
    World paced = with(new World(zgc(), 1).paced("tolerance=1s"), 2, 16, Load.STEADY.demand);
    for (int stall = 0; stall < 2; stall++) {
      paced.run(1).heap.pause(3);
      paced.pacer().noteTrouble();
      paced.run(3);
    }
    assertThat(paced.run(2).waitedSeconds("batch")).isPositive();
    assertThat(paced.run(15).measureFromHere().run(5).waitedSeconds("")).isZero();
  }

  @Test
  void aLightThreadIsExcusedWhatItMissedInALongStall() {
    World paced = with(new World(Heaps.ZGC.of(640, 500), 1).paced(""), 1, 20, seconds -> 150);
    paced.run(3).heap.pause(3);
    paced.pacer().noteTrouble();
    paced.run(6);
    assertThat(paced.waitedSeconds("batch")).isPositive();
    assertThat(paced.waitedSeconds("request")).isZero();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.25, 0.45})
  void spaceThatShenandoahsRegionsWasteIsCountedAsGone(double wastedShare) {
    ConcurrentHeap heap = new ConcurrentHeap(Collector.SHENANDOAH, 256, 40);
    heap.hiddenReserve = wastedShare * heap.max;
    World paced = paced(heap, Load.STEADY.demand).run(2).measureFromHere().run(10);
    assertLightIsUntouched(paced);
    assertThat(paced.troubles()).isZero();
    assertThat(paced.mbPerSecond("batch")).isGreaterThan(400);
  }

  @Test
  void aForecastAloneStartsNothing() {
    World alone = with(new World(new G1Heap(640, 500), 1), 2, 16, seconds -> 600);
    batch.forEach(thread -> thread.churn = 0.07);
    World paced = paced(new G1Heap(640, 500), seconds -> 600);
    batch.forEach(thread -> thread.churn = 0.07);
    assertThat(alone.run(40).troubles()).isZero();
    assertThat(paced.run(40).waitedSeconds("")).isZero();
  }

  @Test
  void oneLongCycleDoesNotStarveAFullHeapThatCopes() {
    ConcurrentHeap heap = new ConcurrentHeap(Collector.ZGC, 640, 570);
    heap.processors = 32;
    World paced = with(new World(heap, 1).paced("tolerance=0ms"), 1, 16, seconds -> 50).run(3);
    heap.hung = true;
    paced.run(3.5);
    heap.hung = false;
    paced.run(0.5).measureFromHere().run(2);
    assertThat(paced.mbPerSecond("batch")).isGreaterThan(40);
  }

  @ParameterizedTest
  @EnumSource(names = {"ZGC", "SHENANDOAH", "G1"})
  void heavyTasksThatTimeOutDoNotMakeTheirPoolPassForOneWithLightWork(Heaps heaps) {
    World world = new World(heaps.of(512, 150), 1).paced("");
    world.pool("web", 2).atRate(Work.request(0.1), 100);
    world.pool("batch", 8).inLoop(Work.export(600, 0.2).inPages(4, 0), 8).timeoutSeconds = 0.4;
    assertThat(world.run(10).waitedSeconds("batch")).isPositive();
    // Half of a pool with light work is kept from waiting, and those waits count as put off.
    assertThat(world.pacer().waits().deferred()).isZero();
    assertThat(world.measureFromHere().run(20).troubles()).isLessThan(8);
  }
}
