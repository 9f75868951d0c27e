package dev.allocpacer.gc.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreeMemoryTest {
  private static final long MB = 1 << 20;

  private long freeBytes;
  private long metaspaceBytes = Long.MAX_VALUE;
  private long nanos;

  private FreeMemory memory(Collector collector, long maxMb) {
    return new FreeMemory(
        collector, maxMb * MB, () -> freeBytes, () -> metaspaceBytes, () -> nanos, false);
  }

  /** Returns the answers to readings that are a millisecond apart. */
  private List<Boolean> answers(Collector collector, long maxMb, long... freeMb) {
    FreeMemory heap = memory(collector, maxMb);
    List<Boolean> answers = new ArrayList<>();
    for (long free : freeMb) {
      freeBytes = free * MB;
      nanos += 1_000_000;
      answers.add(heap.hasLastingRoom());
    }
    return answers;
  }

  @Test
  void aFewMegabytesAreEnoughInAHeapThatIsNotFilling() {
    assertThat(answers(Collector.G1, 64, 8, 8)).containsExactly(false, true);
    assertThat(answers(Collector.G1, 64, 4, 4)).containsOnly(false);
  }

  @Test
  void whatACollectorCannotHandOutIsNoRoom() {
    assertThat(answers(Collector.PARALLEL, 900, 100, 100)).containsOnly(false);
    assertThat(answers(Collector.SHENANDOAH, 1000, 50, 50)).containsOnly(false);
    assertThat(answers(Collector.G1, 1000, 50, 50)).endsWith(true);
  }

  @Test
  void aHeapThatFillsFastHasRoomOnlyJustAfterACollection() {
    assertThat(answers(Collector.G1, 64, 50, 45, 35, 25, 15, 50, 45, 35))
        .containsExactly(false, true, false, false, false, true, true, false);
  }

  @Test
  void aLargeHeapOutlastsTheSameRate() {
    assertThat(answers(Collector.G1, 1000, 600, 595, 590, 585).subList(1, 4)).containsOnly(true);
  }

  @Test
  void aStallingZgcHasRoomForWorkThatMayFailWhileItShowsSomeNowAndThen() {
    FreeMemory zgc = memory(Collector.ZGC, 640);
    FreeMemory g1 = memory(Collector.G1, 640);
    assertThat(zgc.hasRoom()).isFalse();
    freeBytes = 20 * MB;
    assertThat(List.of(zgc.hasRoom(), g1.hasRoom())).containsOnly(true);
    freeBytes = 0;
    nanos += 3_000_000_000L;
    assertThat(List.of(zgc.hasRoom(), g1.hasRoom())).containsExactly(true, false);
    assertThat(zgc.hasLastingRoom()).isFalse();
    nanos += 10_000_000_000L;
    assertThat(zgc.hasRoom()).isFalse();
  }

  @Test
  void aShenandoahThatIsBehindHasRoomInTheSameWay() {
    FreeMemory memory = memory(Collector.SHENANDOAH, 640);
    freeBytes = 200 * MB;
    assertThat(memory.hasRoom()).isTrue();
    freeBytes = 2 * MB;
    nanos += 3_000_000_000L;
    assertThat(memory.hasRoom()).isTrue();
    nanos += 10_000_000_000L;
    assertThat(memory.hasRoom()).isFalse();
  }

  @Test
  void aHeapThatIsMostlyGarbageAndHasNeverRunOutHasRoomForAReport() {
    freeBytes = 50 * MB;
    assertThat(memory(Collector.PARALLEL, 900).hasRoom()).isTrue();
  }

  @Test
  void anOldReadingSaysNothingOfTheRate() {
    FreeMemory heap = memory(Collector.G1, 64);
    freeBytes = 50 * MB;
    assertThat(heap.hasLastingRoom()).isFalse();
    nanos += 2_000_000_000L;
    assertThat(heap.hasLastingRoom()).isFalse();
  }

  @Test
  void theLastMegabytesOfMetaspaceAreTheApplications() {
    FreeMemory memory = memory(Collector.G1, 64);
    freeBytes = 50 * MB;
    metaspaceBytes = 5 * MB;
    assertThat(memory.hasRoom()).isTrue();
    assertThat(memory.hasMetaspaceFor(4 * MB)).isFalse();
    metaspaceBytes = MB;
    assertThat(memory.hasRoom()).isFalse();
    assertThat(memory.mayTry()).as("an error would end this JVM").isFalse();
  }
}
