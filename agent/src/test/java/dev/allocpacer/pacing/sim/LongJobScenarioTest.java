package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A job that polls in a loop, for good, and keeps nothing. It looks like an export at first. */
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
  void exportsThatBeganWithItDoNotQueueBehindIt(Heaps heaps) {
    int withoutPoller = exportsDone(heaps, 0);
    for (double rate : new double[] {3, 12, 50, 150}) {
      assertThat(exportsDone(heaps, rate)).as("%s MB/s", rate).isGreaterThan(withoutPoller / 4);
    }
  }
}
