package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One task that alone would exhaust the heap, and look-alikes that must be left alone. */
class AbortScenarioTest {
  private static final Work RUNAWAY = Work.export(1e9, 1);

  private Pool pool;
  private Pool.Client requests;

  private World serving(ModelHeap heap, String options) {
    World world = new World(heap, 1).paced(options);
    pool = world.pool("pool", 48);
    requests = pool.atRate(Work.request(0.6), 200);
    return world.run(2).measureFromHere();
  }

  @ParameterizedTest
  @EnumSource
  void theRunawayAmongStreamingTasksOfItsKindIsTheOnlyVictim(Heaps heaps) {
    for (double scale : new double[] {0.5, 1, 8}) {
      World world = serving(heaps.of(512 * scale, 80 * scale), "abort=*");
      Pool.Client runaway = pool.once(RUNAWAY.inPages(4 * scale, 0.015), 1);
      Pool.Client streams = pool.inLoop(Work.export(140 * scale, 0).inPages(4 * scale, 0.015), 7);

      for (int second = 0; second < 150 && runaway.failed == 0; second++) {
        world.run(1);
      }
      world.run(3);

      assertThat(world.outOfMemoryErrors).as("errors at %s", scale).isZero();
      assertThat(runaway.failed).as("runaway at %s", scale).isOne();
      assertThat(streams.failed + requests.failed).as("others at %s", scale).isZero();
      assertThat(world.heap.reading.fullCollections).as("full at %s", scale).isLessThanOrEqualTo(6);
    }
  }

  @ParameterizedTest
  @EnumSource
  void tasksThatFitOneAtATimeAreNeverAborted(Heaps heaps) {
    for (Work work : new Work[] {Work.export(140, 1), Work.export(270, 1), Work.export(3000, 0)}) {
      World world = serving(heaps.of(512, 80), "abort=*");
      pool.inLoop(work, 4);

      assertThat(world.run(15).aborts).as("%s", work).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLeakElsewhereIsNotBlamedOnTheTaskThatAllocatesMost(Heaps heaps) {
    World world = serving(heaps.of(512, 80), "abort=*");
    new Looper(world, "leak", seconds -> 40).keeps = 1;
    pool.once(Work.export(1e9, 0), 1);

    assertThat(world.run(20).aborts).isZero();
  }

  @Test
  void anArrayThatCannotFitIsRefusedBeforeAnyCollection() {
    World world = serving(Heaps.G1.of(512, 80), "abort=pool-#");
    Pool.Client upload = pool.once(Work.export(600, 1).inPages(600, 0).inArrays(600), 1);

    assertThat(world.run(1).aborts).isOne();
    assertThat(upload.failed).isOne();
    assertThat(world.pacer().taskMemory().aborted()).isOne();
    assertThat(world.troubles()).isZero();
  }

  @Test
  void onlyMatchingTasksAreAbortedAndNoneWhileObserving() {
    for (String options : new String[] {"", "abort=other-*", "abort=*,mode=observe"}) {
      World world = serving(Heaps.G1.of(512, 80), options);
      pool.once(RUNAWAY, 1);

      assertThat(world.run(15).aborts).as(options).isZero();
      assertThat(world.pacer().taskMemory().runaways()).as(options).isOne();
    }
  }
}
