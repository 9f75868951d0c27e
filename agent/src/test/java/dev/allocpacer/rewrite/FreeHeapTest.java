package dev.allocpacer.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreeHeapTest {
  private static final long MB = 1 << 20;

  private long freeBytes;
  private long nanos;

  /** Returns the answers to readings that are a millisecond apart. */
  private List<Boolean> answers(Collector collector, long maxMb, long... freeMb) {
    FreeHeap heap = new FreeHeap(collector, maxMb * MB, () -> freeBytes, () -> nanos);
    List<Boolean> answers = new ArrayList<>();
    for (long free : freeMb) {
      freeBytes = free * MB;
      nanos += 1_000_000;
      answers.add(heap.hasRoom());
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
    FreeHeap zgc = new FreeHeap(Collector.ZGC, 640 * MB, () -> freeBytes, () -> nanos);
    FreeHeap g1 = new FreeHeap(Collector.G1, 640 * MB, () -> freeBytes, () -> nanos);
    assertThat(zgc.hasSome()).isFalse();
    freeBytes = 20 * MB;
    assertThat(List.of(zgc.hasSome(), g1.hasSome())).containsOnly(true);
    freeBytes = 0;
    nanos += 3_000_000_000L;
    assertThat(List.of(zgc.hasSome(), g1.hasSome())).containsExactly(true, false);
    assertThat(zgc.hasRoom()).isFalse();
    nanos += 10_000_000_000L;
    assertThat(zgc.hasSome()).isFalse();
  }

  @Test
  void anOldReadingSaysNothingOfTheRate() {
    FreeHeap heap =
        new FreeHeap(Collector.G1, 64 * MB, () -> 50 * MB, () -> nanos += 2_000_000_000L);
    assertThat(List.of(heap.hasRoom(), heap.hasRoom())).containsOnly(false);
  }
}
