package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Tasks that run for long. One that polls for good and keeps nothing looks like an export at first.
 */
class LongJobScenarioTest {
  private static int exportsDone(Heaps heaps, double pollerMbPerSecond) {
    World world = new World(heaps.of(256, 150), 1).paced("");
    Work poller = Work.export(1e6, 0).inPages(pollerMbPerSecond / 100, 0.01).ofKind(Work.REPORT);
    world.pool("poller", 1).once(poller, pollerMbPerSecond > 0 ? 1 : 0);
    Pool pool = world.pool("pool", 16);
    pool.atRate(Work.request(0.1), 100);
    Pool.Client exports = pool.inLoop(Work.export(20, 1), 4);
    assertThat(world.run(20).outOfMemoryErrors).isZero();
    return exports.done();
  }

  @ParameterizedTest
  @EnumSource
  void exportsThatBeganWithAPollerDoNotQueueBehindIt(Heaps heaps) {
    int withoutPoller = exportsDone(heaps, 0);
    for (double rate : new double[] {3, 12, 50, 150}) {
      assertThat(exportsDone(heaps, rate)).as("%s MB/s", rate).isGreaterThan(withoutPoller / 4);
    }
  }

  @ParameterizedTest
  @EnumSource
  void workersThatLoadTheirStateAndThenRunForGoodDoNotWaitForEachOther(Heaps heaps) {
    for (double garbageMbPerSecond : new double[] {1, 5, 8, 20, 100}) {
      World world = new World(heaps.of(512, 20), 1).paced("");
      Pool.Client workers = world.pool("pool", 4).once(Work.export(70, 1).inPages(1, 0.008), 4);
      workers.holdSeconds = 1e6;
      workers.garbageMbPerSecond = garbageMbPerSecond;

      // The modelled concurrent collectors leave so much garbage that it hides a slow growth.
      world.run(world.heap.collector.isConcurrent() ? 20 : 8);

      assertThat(workers.countBeyond(0.99)).as("at %s MB/s", garbageMbPerSecond).isEqualTo(4);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ZGC", "SHENANDOAH"})
  void theFirstExportsEverWaitForAPollerOnlyBriefly(Heaps heaps) {
    World world = new World(heaps.of(1024, 350), 1).paced("");
    world.pool("poller", 1).once(Work.export(1e6, 0).inPages(0.09, 0.01).ofKind(Work.REPORT), 1);
    Pool.Client exports = world.run(1).pool("pool", 8).once(Work.export(140, 1), 8);
    assertThat(world.run(20).outOfMemoryErrors).isZero();
    assertThat(exports.done()).isEqualTo(8);
  }

  @ParameterizedTest
  @EnumSource
  void aLongExportKeepsTheRoomThatItIsKnownToNeed(Heaps heaps) {
    World world = new World(heaps.of(512, 60), 1).paced("");
    Pool pool = world.pool("pool", 8);
    pool.atRate(Work.request(0.1), 100);
    Work slow = Work.export(280, 1).inPages(4, 0.15);
    pool.once(slow, 1);
    world.run(15);
    Pool.Client second = pool.once(slow, 1);
    world.run(1);
    Pool.Client other = pool.once(Work.export(200, 1).inPages(4, 0.15).ofKind(Work.REPORT), 1);
    assertThat(world.run(30).outOfMemoryErrors).isZero();
    assertThat(second.done() + other.done()).isEqualTo(2);
  }

  @Test
  void endlessJobsWithLargeWorkingSetsAllGetToRun() {
    World world = new World(Heaps.SERIAL.of(1024, 20), 1).paced("");
    world.pool("pool", 4).once(Work.export(1e9, 0).inPages(140, 0.05), 4);

    assertThat(world.run(40).measureFromHere().run(10).waitedSeconds("pool")).isZero();
  }

  @Test
  void heldTasksOfANewKindDoNotKeepTheAgentMakingGarbage() {
    World world = new World(Heaps.G1.of(512, 60), 1).paced("");
    Pool pool = world.pool("pool", 8);
    pool.atRate(Work.request(0.1), 100);
    Work slow = Work.export(250, 1).inPages(4, 0.15);
    pool.once(slow, 2);
    int beforeMb = world.run(25).hurriedMb;
    pool.once(slow, 2);
    world.run(0.5);
    Pool.Client others = pool.once(Work.export(150, 1).ofKind(Work.REPORT), 3);
    assertThat(world.run(30).outOfMemoryErrors).isZero();
    assertThat(others.done()).isEqualTo(3);
    assertThat(world.hurriedMb - beforeMb).isLessThan(512);
  }
}
