package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs that run well without the agent take at most 5 % or half a second longer with it. */
class HealthyScenarioTest {
  private final List<Pool.Client> awaited = new ArrayList<>();

  /** Compares the slowest of the awaited tasks. */
  private void assertUnharmed(Heaps heaps, double liveMb, double seconds, Consumer<World> program) {
    Seeds.each(
        seed -> {
          double[] slowest = new double[2];
          for (int paced = 0; paced < 2; paced++) {
            World world = new World(heaps.of(512, liveMb), seed);
            awaited.clear();
            program.accept((paced == 1 ? world.paced("") : world).run(0.2));
            assertThat(world.run(seconds).outOfMemoryErrors).isZero();
            for (Pool.Client client : awaited) {
              slowest[paced] = Math.max(slowest[paced], client.slowestSeconds());
            }
          }
          assertThat(slowest[0]).as("without the agent").isLessThan(seconds);
          assertThat(slowest[1]).isLessThan(Math.max(1.05 * slowest[0], slowest[0] + 0.5));
        });
  }

  private void start(Pool pool, Work work, int tasks, Predicate<Pool.Run> tie) {
    Pool.Client client = pool.once(work, tasks);
    client.tie = tie;
    awaited.add(client);
  }

  @ParameterizedTest
  @EnumSource
  void stagesThatBoundedQueuesJoin(Heaps heaps) {
    for (int stages : new int[] {2, 6}) {
      Work work = Work.export(300.0 / stages, 1).inPages(0.5, 0);
      assertUnharmed(
          heaps, 10, 3, world -> start(world.pool("pool", 8), work, stages, Ties.lockstep(stages)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void workersThatMeetAtABarrier(Heaps heaps) {
    Work work = Work.export(18, 1).inPages(1, 0.025);
    assertUnharmed(
        heaps, 10, 3, world -> start(world.pool("pool", 16), work, 16, Ties.barrier(16)));
  }

  @ParameterizedTest
  @EnumSource
  void tasksOfVeryDifferentSizesThatMeet(Heaps heaps) {
    assertUnharmed(
        heaps,
        10,
        4,
        world -> {
          Pool pool = world.pool("pool", 8);
          Predicate<Pool.Run> barrier = Ties.barrier(5);
          start(pool, Work.export(220, 1).inPages(8, 0.005), 1, barrier);
          start(pool, Work.export(28, 1).inPages(1, 0.01), 4, barrier);
        });
  }

  @ParameterizedTest
  @EnumSource
  void tasksThatMeetInAHeapWhoseOldDataHasJustDied(Heaps heaps) {
    assertUnharmed(
        heaps,
        300,
        4,
        world -> {
          world.run(1).heap.cache.drop(290 * ModelHeap.MB);
          start(world.pool("pool", 4), Work.export(60, 1).inPages(1, 0), 4, Ties.lockstep(4));
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void tasksThatMeetBesideASoftCacheThatFillsTheHeap(Heaps heaps) {
    assertUnharmed(
        heaps,
        440,
        5,
        world -> {
          world.heap.softlyHeld.add(world.heap.cache);
          start(world.pool("pool", 2), Work.export(45, 1).inPages(0.5, 0), 2, Ties.lockstep(2));
        });
  }

  @ParameterizedTest
  @EnumSource
  void tasksThatHandPiecesToAPool(Heaps heaps) {
    assertUnharmed(
        heaps,
        10,
        4,
        world -> {
          Work piece = Work.export(30, 1).inPages(2, 0.005).ofKind(Work.REPORT);
          Predicate<Pool.Run> tie = Ties.handsOver(world.pool("pieces", 4), piece, 6);
          start(world.pool("pool", 2), Work.export(90, 1).inPages(4, 0.005), 2, tie);
        });
  }

  @ParameterizedTest
  @EnumSource
  void jobsOfAKnownSizeThatShareAFewConnections(Heaps heaps) {
    Work work = Work.export(76, 1).inPages(4, 0.025);
    assertUnharmed(
        heaps,
        10,
        5,
        world -> {
          Pool pool = world.pool("pool", 12);
          pool.once(work, 1);
          world.run(1);
          start(pool, work, 12, Ties.connections(3, 0.1));
        });
  }

  @ParameterizedTest
  @EnumSource
  void requestsThatIdleBeforeTheyBuild(Heaps heaps) {
    assertUnharmed(
        heaps,
        10,
        10,
        world -> {
          Pool pool = world.pool("pool", 100);
          Pool.Client reports = pool.atRate(Work.export(24, 1).inPages(24, 2), 20);
          reports.holdSeconds = 0.1;
          awaited.add(reports);
          awaited.add(pool.atRate(Work.request(0.01), 20));
        });
  }

  @ParameterizedTest
  @EnumSource
  void slowDownloadsThatTogetherHoldHalfOfTheHeap(Heaps heaps) {
    assertUnharmed(
        heaps,
        10,
        12,
        world -> {
          Pool.Client downloads = world.pool("pool", 100).atRate(Work.export(12, 1), 7);
          downloads.holdSeconds = 3;
          awaited.add(downloads);
        });
  }

  @ParameterizedTest
  @EnumSource
  void mediumRequestsBesideTheReloadOfACache(Heaps heaps) {
    assertUnharmed(
        heaps,
        100,
        8,
        world -> {
          world.pool("reload", 1).once(Work.export(200, 1).inPages(2, 0.05).ofKind(Work.REPORT), 1);
          awaited.add(world.pool("pool", 50).atRate(Work.export(8, 1), 20));
        });
  }

  @ParameterizedTest
  @EnumSource
  void tasksOfWhichOneHasBeenLargerThanUsual(Heaps heaps) {
    assertUnharmed(
        heaps,
        10,
        12,
        world -> {
          Pool pool = world.pool("pool", 8);
          Work usual = Work.export(30, 1).inPages(1, 0.1);
          pool.once(Work.export(55, 1), 1);
          world.run(1);
          pool.once(usual.inPages(4, 0.01), 3);
          world.run(1);
          awaited.add(pool.once(usual, 8));
        });
  }

  @ParameterizedTest
  @EnumSource
  void oneHugeArrayAtATime(Heaps heaps) {
    Work work = Work.export(140, 1).inPages(140, 0.05).inArrays(140);
    assertUnharmed(heaps, 50, 5, world -> awaited.add(world.pool("pool", 4).atRate(work, 2)));
  }
}
