package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A kind that was seen to keep nothing begins to keep everything. */
class MisjudgedKindScenarioTest {
  private Pool pool;

  private World afterStreamingReports(ModelHeap heap, long seed) {
    World world = new World(heap, seed).paced("");
    pool = world.pool("pool", 48);
    pool.atRate(Work.request(0.6), 200);
    pool.once(Work.export(200, 0).inPages(1, 0.005).ofKind(Work.REPORT), 2);
    return world.run(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"G1", "SERIAL"})
  void growthThatAnotherKindCannotExplainIsPutDownToIt(Heaps heaps) {
    Seeds.each(
        seed -> {
          World world = afterStreamingReports(heaps.of(512, 80), seed);
          pool.inLoop(Work.export(140, 1), 4);
          world.run(2);
          Pool.Client reports = pool.once(Work.export(140, 1).ofKind(Work.REPORT), 3);

          assertThat(world.run(12).outOfMemoryErrors).isZero();
          assertThat(reports.done()).isEqualTo(3);
        });
  }

  @Test
  void fullCollectionsShowItWhereThereAreNoYoungOnes() {
    Seeds.each(
        seed -> {
          World world = afterStreamingReports(Heaps.SERIAL.of(1024, 660), seed);
          Pool.Client reports = pool.once(Work.export(100, 1).ofKind(Work.REPORT), 4);

          assertThat(world.run(12).outOfMemoryErrors).isZero();
          assertThat(reports.done()).isEqualTo(4);
        });
  }
}
