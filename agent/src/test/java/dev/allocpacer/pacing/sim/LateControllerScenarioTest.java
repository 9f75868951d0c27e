package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.TaskMemory;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** On a busy host a task may fill the heap, see it collected and end between two ticks. */
class LateControllerScenarioTest {
  private static final int LIVE_MB = 30;
  private static final Work EXPORT = Work.export(110, 1).inPages(110, 0);

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void whatAnEndedTaskHeldIsNotTakenForLiveData(Heaps heaps) {
    double[] liveMb =
        LongStream.rangeClosed(1, 21)
            .mapToDouble(seed -> liveMbAfterExports(heaps, seed))
            .sorted()
            .toArray();

    // In a few seeds a task also begins between two ticks, and is never seen.
    assertThat(liveMb[liveMb.length * 2 / 3]).isBetween(LIVE_MB - 2.0, LIVE_MB + EXPORT.mb() / 5);
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void tasksQueueByThemselvesWhileTheControllerGetsNoProcessor(Heaps heaps) {
    World paced = new World(heaps.of(256, LIVE_MB), 1).paced("");
    Pool pool = paced.pool("pool", 8);
    Work search = Work.export(50, 1).inPages(50, 0);
    pool.once(search, 6);
    paced.run(1.5).controllerLateness = 1;

    Pool.Client searches = pool.once(search, 8);
    searches.holdSeconds = 1;
    paced.run(0.4);

    assertThat(searches.countBeyond(0.9)).isBetween(1, 3);
    assertThat(paced.outOfMemoryErrors).isZero();
  }

  @ParameterizedTest
  @CsvSource({"30, 16, false", "90, 1, false", "90, 16, true"})
  void theSitesCountForMinutesAfterATaskWhoseLikeCouldFillTheHeap(
      int mb, int threads, boolean armed) {
    World paced = new World(Heaps.SERIAL.of(256, LIVE_MB), 1).paced("");
    paced.pool("pool", threads).once(Work.export(mb, 1), 1);

    assertThat(paced.run(60).armed()).isEqualTo(armed);
    assertThat(paced.run(600).armed()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void aBurstOfAKnownLargeKindNeedsNoTick(Heaps heaps) {
    World paced = new World(heaps.of(256, LIVE_MB), 1).paced("");
    Pool pool = paced.pool("pool", 16);
    Work query = Work.export(90, 1).inPages(90, 0);
    for (int i = 0; i < 3; i++) {
      pool.once(query, 1);
      paced.run(1);
    }
    paced.run(30).controllerLateness = 1;

    Pool.Client queries = pool.once(query, 16);

    paced.run(0.5).controllerLateness = 0.3;

    assertThat(paced.run(10).outOfMemoryErrors).isZero();
    assertThat(queries.done()).isEqualTo(16);
  }

  private static double liveMbAfterExports(Heaps heaps, long seed) {
    World paced = new World(heaps.of(256, LIVE_MB), seed).paced("");
    Pool pool = paced.pool("pool", 4);
    paced.run(1).controllerLateness = 0.95;
    for (int i = 0; i < 8; i++) {
      pool.once(EXPORT, 1);
      paced.run(1);
    }
    // The report keeps the live data of the moment when tasks wanted the most.
    pool.once(EXPORT, 4);
    TaskMemory memory = paced.run(0.2).pacer().taskMemory();
    return memory.restBytes() / ModelHeap.MB;
  }
}
