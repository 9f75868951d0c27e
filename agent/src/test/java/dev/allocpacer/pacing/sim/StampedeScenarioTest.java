package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.rate.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that together hold more than the heap, on one pool with light requests. */
class StampedeScenarioTest {
  private Pool pool;
  private Pool.Client requests;

  private World serving(ModelHeap heap, boolean paced) {
    World world = paced ? new World(heap, 1).paced("") : new World(heap, 1);
    pool = world.pool("pool", 48);
    requests = pool.atRate(Work.request(0.6), 200);
    return world.run(2).measureFromHere();
  }

  private int doneByOneClient(ModelHeap heap, Work work, double seconds) {
    World alone = serving(heap, false);
    Pool.Client exports = pool.inLoop(work, 1);
    alone.run(seconds);
    return exports.done();
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL", "ZGC"})
  void withoutTheAgentTheHeapRunsOut(Heaps heaps) {
    World alone = serving(heaps.of(512, 80), false);
    pool.inLoop(Work.export(140, 1), 8);
    assertThat(alone.run(12).outOfMemoryErrors).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "512, 80, 140, 8, 2",
    "512, 80, 60, 30, 2",
    "128, 30, 25, 12, 2",
    "640, 300, 110, 8, 2",
    "4096, 600, 1100, 8, 8",
    "16384, 4000, 1500, 32, 64"
  })
  void exportsThatDoNotFitTogetherAllSucceedTheFirstTime(
      double maxMb, double liveMb, double exportMb, int clients, int processors) {
    Work work = Work.export(exportMb, 1).inPages(exportMb / 35, 0.015);
    for (Heaps heaps : Heaps.values()) {
      ModelHeap heap = heaps.of(maxMb, liveMb);
      heap.processors = processors;
      World paced = serving(heap, true);
      Pool.Client exports = pool.inLoop(work, clients);
      assertThat(paced.run(20).outOfMemoryErrors).as("%s", heaps).isZero();
      assertThat(exports.done()).as("%s", heaps).isPositive();
      assertThat(requests.waited).as("%s", heaps).isLessThan(requests.done() / 100);
    }
  }

  @ParameterizedTest
  @EnumSource
  void thePressureShowsThatTasksQueue(Heaps heaps) {
    World paced = serving(heaps.of(512, 80), true);
    pool.inLoop(Work.export(140, 1), 8);
    paced.run(2);
    for (int i = 0; i < 40; i++) {
      assertThat(paced.run(0.1).pacer().status().pressure()).isGreaterThan(0.4);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void aStampedeIsServedMuchAsOneClientWouldBe(Heaps heaps) {
    int yardstick = doneByOneClient(heaps.of(512, 80), Work.export(140, 1), 12);
    double yardstickP99 = requests.p99();
    World paced = serving(heaps.of(512, 80), true);
    Pool.Client exports = pool.inLoop(Work.export(140, 1), 8);
    paced.run(12);
    assertThat(exports.done()).isGreaterThanOrEqualTo((int) (0.7 * yardstick));
    assertThat(requests.p99()).isLessThan(Math.max(0.1, 3 * yardstickP99));
  }

  @ParameterizedTest
  @EnumSource
  void exportsThatKeepOnePageAreNotHeld(Heaps heaps) {
    int[] done = new int[2];
    for (int paced = 0; paced < 2; paced++) {
      World world = serving(heaps.of(512, 80), paced == 1);
      Pool.Client exports = pool.inLoop(Work.export(140, 0).inPages(4, 0.08), 8);
      world.run(60);
      done[paced] = exports.done();
    }
    assertThat(done[1]).isGreaterThanOrEqualTo((int) (0.97 * done[0]));
  }

  @ParameterizedTest
  @EnumSource(names = {"ZGC", "SHENANDOAH"})
  void streamingTasksThatAreShorterThanACycleKeepTheirThroughput(Heaps heaps) {
    Seeds.each(
        seed -> {
          double[] rates = new double[2];
          for (int paced = 0; paced < 2; paced++) {
            World world = new World(heaps.of(640, 200), seed);
            pool = (paced == 1 ? world.paced("") : world).pool("pool", 8);
            pool.inLoop(Work.export(60, 0).inPages(1, 0), 6);
            rates[paced] = world.run(5).measureFromHere().run(10).mbPerSecond("pool");
            assertThat(world.waitedSeconds("pool")).isLessThan(0.1);
          }
          assertThat(rates[1]).isGreaterThan(0.95 * rates[0]);
        });
  }

  @ParameterizedTest
  @EnumSource
  void tasksThatFitTogetherRunTogether(Heaps heaps) {
    Work work = Work.export(40, 1).inPages(1, 0.05);
    int yardstick = doneByOneClient(heaps.of(512, 80), work, 20);
    World paced = serving(heaps.of(512, 80), true);
    Pool.Client exports = pool.inLoop(work, 4);
    paced.run(20);
    assertThat(exports.done()).isGreaterThanOrEqualTo((int) (3.5 * yardstick));
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void aSmallTaskOfANewKindDoesNotHoldTasksThatAreKnownToFit(Heaps heaps) {
    World paced = serving(heaps.of(512, 80), true);
    Work work = Work.export(55, 1).inPages(1, 0.05);
    pool.once(work, 2);
    paced.run(5).measureFromHere();
    pool.once(work, 4);
    paced.run(1.8);
    pool.once(Work.export(8, 1).ofKind(Work.REPORT), 1).holdSeconds = 2;

    assertThat(paced.run(3).waitedSeconds("pool")).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void theReportKnowsWhatAllWillNeedBeforeTheFirstHasEnded(Heaps heaps) {
    World world = serving(heaps.of(512, 80), true);
    Pool.Client exports = pool.once(Work.export(300, 1).inPages(4, 0.1), 8);
    world.run(7);

    assertThat(exports.done()).isZero();
    assertThat(world.pacer().taskMemory().wantedBytes() >> 20).isBetween(8 * 120L, 8 * 600L);
  }

  @ParameterizedTest
  @EnumSource
  void aBurstOfTheLargestSizeAfterManySmallerTasksSucceeds(Heaps heaps) {
    World paced = serving(heaps.of(512, 80), true);
    pool.once(Work.export(160, 1), 1);
    paced.run(2);
    pool.once(Work.export(30, 1), 4);
    paced.run(2);
    Pool.Client exports = pool.once(Work.export(160, 1), 5);

    assertThat(paced.run(25).outOfMemoryErrors).isZero();
    assertThat(exports.done()).isEqualTo(5);
  }

  @Test
  void whileOthersWaitInsideTasksOfAHeavyKindQueueWithoutAConnection() {
    World paced = serving(Heaps.G1.of(512, 80), true);
    pool.connections = 10;
    pool.once(Work.export(140, 1), 6);
    paced.run(0.5);
    Pool.Client later = pool.once(Work.export(140, 1), 8);
    paced.run(15);

    assertThat(later.done()).isEqualTo(8);
    assertThat(later.queuedEarly).isEqualTo(8);
  }

  @Test
  void aKindThatIsLightOrHeavyByItsArgumentsNeverQueuesItsLightTasks() {
    World paced = serving(Heaps.G1.of(512, 80), true);
    pool.inLoop(Work.export(140, 1).ofKind(Work.REQUEST), 8);
    assertThat(paced.run(12).outOfMemoryErrors).isZero();
    assertThat(requests.waited).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 12})
  void mediumTasksDoNotQueueBehindLargeOnes(int clients) {
    World paced = serving(Heaps.G1.of(512, 80), true);
    pool.inLoop(Work.export(220, 1), clients);
    Pool.Client reports = pool.atRate(Work.export(8, 1).ofKind(Work.REPORT), 3);
    assertThat(paced.run(15).outOfMemoryErrors).isZero();
    assertThat(reports.seconds.stream().sorted().toList().get(reports.done() / 2)).isLessThan(0.2);
  }

  @ParameterizedTest
  @EnumSource
  void aTaskThatWaitsForADatabaseKeepsItsRoom(Heaps heaps) {
    World paced = serving(heaps.of(512, 80), true);
    Pool.Client exports = pool.once(Work.export(140, 1).inPages(47, 1.5), 5);
    assertThat(paced.run(29).outOfMemoryErrors).isZero();
    // The first pause widens the queue, and the modelled concurrent collectors crawl in a heap that
    // full.
    if (!paced.heap.collector.isConcurrent()) {
      assertThat(exports.done()).isEqualTo(5);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void longPausesThatAreUsualDoNotLetOthersTakeTheWholeRoom(Heaps heaps) {
    World paced = serving(heaps.of(512, 80), true);
    pool.once(Work.export(140, 1).inPages(14, 1.3), 8);
    assertThat(paced.run(40).outOfMemoryErrors).isZero();
  }

  @Test
  void mediumTasksPassTheEntranceWhileLargeOnesWaitInside() {
    World paced = serving(Heaps.G1.of(512, 80), true);
    Pool.Client reports = pool.atRate(Work.export(8, 1).ofKind(Work.REPORT), 5);
    paced.run(3).measureFromHere();
    pool.once(Work.export(140, 1).inPages(4, 0.05), 6);
    assertThat(paced.run(8).outOfMemoryErrors).isZero();
    assertThat(reports.slowestSeconds()).isLessThan(1);
  }

  @Test
  void aTaskThatIsBlockedForGoodLetsTheOthersPass() {
    World paced = serving(Heaps.G1.of(512, 80), true);
    pool.once(new Work(Work.REPORT, 200, 1, 100, 0, 0), 1);
    paced.run(0.05);
    pool.blockRunning(Work.REPORT);
    Pool.Client exports = pool.once(Work.export(140, 1), 3);
    assertThat(paced.run(6).outOfMemoryErrors).isZero();
    assertThat(exports.done()).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void uploadsThatEachTakeOneLargeArrayAreHeldBeforeIt(Heaps heaps) {
    World paced = serving(heaps.of(512, 100), true);
    Pool.Client uploads = pool.inLoop(Work.export(64, 1).inPages(32, 0.2).inArrays(32), 12);
    assertThat(paced.run(12).outOfMemoryErrors).isZero();
    assertThat(uploads.done()).isGreaterThan(20);
  }

  @Test
  void tasksThatComputeOnTheirArraysAreNotTakenForBlocked() {
    World paced = serving(Heaps.G1.of(256, 80), true);
    Pool.Client images = pool.once(Work.export(36, 1).inPages(36, 0).inArrays(36), 12);
    images.holdSeconds = 0.4;
    images.computes = true;
    int most = 0;
    while (paced.seconds() < 8) {
      paced.run(0.01);
      most = Math.max(most, images.countBeyond(0));
    }

    assertThat(images.done()).isEqualTo(12);
    assertThat(most).as("of the 4 that would fill the room").isLessThanOrEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void aQueueThatMovesIsNeverOpened(Heaps heaps) {
    World paced = new World(heaps.of(512, 80), 1).paced("max-queue-time=2s");
    Pool.Client exports = paced.pool("pool", 8).once(Work.export(140, 1).inPages(4, 0.1), 6);

    assertThat(paced.run(25).outOfMemoryErrors).isZero();
    assertThat(exports.done()).isEqualTo(6);
  }

  @Test
  void aQueueThatStandsStillLetsOverdueTasksGoOneAtATime() {
    World paced = new World(Heaps.SERIAL.of(512, 80), 1).paced("max-queue-time=2s");
    pool = paced.pool("pool", 8);
    pool.once(Work.export(300, 1).ofKind(Work.REPORT), 1).holdSeconds = 1e6;
    paced.run(3);
    Pool.Client uploads = pool.once(Work.export(90, 1).inPages(90, 0).inArrays(90), 3);
    uploads.holdSeconds = 0.5;

    paced.run(1.9);
    assertThat(uploads.done()).isZero();
    paced.run(1.5);
    assertThat(uploads.done()).isOne();
    assertThat(paced.run(5).outOfMemoryErrors).isZero();
    assertThat(uploads.done()).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void loopsThatRunAsTasksAreNotHeldForTheirEnd(Heaps heaps) {
    World paced = serving(heaps.of(512, 80), true);
    pool.once(Work.export(1e9, 0).inPages(2, 0.04), 3);
    assertThat(paced.run(5).measureFromHere().run(30).waitedSeconds("pool")).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aHealthyServiceWithSomeHeavyTasksIsNeverArmed(Heaps heaps) {
    World paced = serving(heaps.of(2048, 200), true);
    Pool.Client exports = pool.atRate(Work.export(60, 0.3), 4);
    assertThat(paced.run(60).armedSeconds).isZero();
    assertThat(exports.done()).isGreaterThan(200);
  }

  @Test
  void observingHoldsNobody() {
    World world = new World(Heaps.G1.of(512, 80), 1).paced("mode=observe");
    world.pool("pool", 8).inLoop(Work.export(140, 1), 8);
    assertThat(world.run(5).waitedSeconds("")).isZero();
    assertThat(world.wasIn(Reason.NO_ROOM)).isTrue();
  }

  @Test
  void nobodyWaitsForTheEndOfALongDownload() {
    World paced = new World(Heaps.ZGC.of(512, 60), 1).paced("");
    Pool pool = paced.pool("http", 8);
    pool.atRate(Work.request(0.05), 100);
    pool.once(Work.export(1e9, 0).inPages(1, 0.004), 2);
    Pool.Client reports = pool.inLoop(Work.export(100, 1).inPages(1, 0.002).ofKind(Work.REPORT), 2);
    paced.run(20);

    assertThat(reports.done()).isGreaterThan(25);
    assertThat(reports.failed).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "ZGC, 256, 26, 4, 30, 1",
    "ZGC, 256, 128, 3, 51, 0.3",
    "ZGC, 512, 318, 10, 93, 0",
    "SHENANDOAH, 256, 97, 6, 31, 0.3"
  })
  void slowTasksThatFitTogetherKeepMostOfTheirThroughput(
      Heaps heaps, double maxMb, double liveMb, int clients, double mb, double keeps) {
    double[] rates = new double[2];
    for (int paced = 0; paced < 2; paced++) {
      World world = new World(heaps.of(maxMb, liveMb), 1);
      world.heap.processors = 4;
      pool = (paced == 1 ? world.paced("") : world).pool("pool", 48);
      pool.atRate(Work.request(0.3), 100);
      world.run(1);
      pool.inLoop(Work.export(mb, keeps).inPages(mb / 40, 0.125), clients);
      rates[paced] = world.run(40).measureFromHere().run(30).mbPerSecond("pool") - 0.3 * 100;
    }
    assertThat(rates[1]).isGreaterThan(0.9 * rates[0]);
  }
}
