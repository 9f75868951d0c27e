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
      world.heap.processors = (int) Math.max(2, 2 * scale);
      Pool.Client runaway = pool.once(RUNAWAY.inPages(4 * scale, 0.015), 1);
      Pool.Client streams = pool.inLoop(Work.export(140 * scale, 0).inPages(4 * scale, 0.015), 7);

      for (int second = 0; second < 150 && runaway.failed == 0; second++) {
        world.run(1);
      }
      world.run(3);

      assertThat(world.outOfMemoryErrors).as("errors at %s", scale).isZero();
      assertThat(runaway.failed).as("runaway at %s", scale).isOne();
      assertThat(streams.failed + requests.failed).as("others at %s", scale).isZero();
    }
  }

  @Test
  void aRunawayIsEndedThoughSomeOfItsDataWasPutDownToTasksThatNowWait() {
    World world = serving(Heaps.ZGC.of(512, 90), "abort=*");
    pool.inLoop(Work.export(140, 0).inPages(4, 0.015), 7);
    world.run(1.1);
    Pool.Client runaway = pool.once(RUNAWAY.inPages(4, 0.015), 1);

    assertThat(world.run(90).aborts).isOne();
    assertThat(runaway.failed).isOne();
    assertThat(world.outOfMemoryErrors).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void tasksThatFitOneAtATimeAreNeverAborted(Heaps heaps) {
    // In a first burst the oldest task has two thirds of the room, which is 253 MB here.
    for (Work work : new Work[] {Work.export(140, 1), Work.export(230, 1), Work.export(3000, 0)}) {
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

  @ParameterizedTest
  @EnumSource
  void aTaskThatAloneFillsMostOfTheHeapIsNotAborted(Heaps heaps) {
    World world = new World(heaps.of(512, 80), 1).paced("abort=*");
    Pool.Client exports = world.pool("pool", 1).once(Work.export(350, 1), 2);

    assertThat(world.run(20).aborts).isZero();
    assertThat(exports.done()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void aTaskIsNotJudgedByWhatOthersHold(Heaps heaps) {
    World world = new World(heaps.of(512, 20), 1).paced("abort=*");
    pool = world.pool("pool", 8);
    pool.once(Work.export(110, 1).ofKind(Work.REPORT), 3).holdSeconds = 12;
    world.run(4);
    Pool.Client pager = pool.once(Work.export(700, 0.1), 1);

    assertThat(world.run(16).aborts).isZero();
    assertThat(pager.done()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void anArrayThatFitsOnceACacheHasDiedIsNotRefused(Heaps heaps) {
    World world = new World(heaps.of(512, 280), 1).paced("abort=*").run(1);
    world.heap.cache.drop(270 * ModelHeap.MB);
    Pool.Client uploads =
        world.pool("pool", 1).once(Work.export(256, 1).inPages(256, 0.3).inArrays(256), 3);

    assertThat(world.run(10).aborts).isZero();
    assertThat(uploads.done()).isEqualTo(3);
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
