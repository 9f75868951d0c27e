package dev.allocpacer.gc.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.sensor.Generations.Source;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class GenerationsTest {
  private static final LongSupplier FAILING_POOL =
      () -> {
        throw new InternalError("Memory Pool not found");
      };

  private static HeapReading afterCollection(long usedBytes) {
    HeapReading heap = new HeapReading();
    heap.maxBytes = 1000;
    heap.usedBytes = usedBytes;
    heap.youngCollections = 1;
    return heap;
  }

  @Test
  void countersAreReadInAFullHeap() {
    HeapReading heap = afterCollection(1000);
    new Generations(() -> 650, () -> 40, 700, Source.COUNTERS).read(heap);
    assertThat(heap.oldUsedBytes).isEqualTo(650);
    assertThat(heap.survivorBytes).isEqualTo(40);
    assertThat(heap.oldMaxBytes).isEqualTo(700);
  }

  @Test
  void withoutCountersAHeapThatIsFullAfterAPauseHasAFullOldGeneration() {
    HeapReading heap = afterCollection(999);
    new Generations(() -> 1, () -> 1, 700, Source.POOLS_AFTER_PAUSE).read(heap);
    assertThat(heap.oldUsedBytes).isEqualTo(700);
  }

  @Test
  void aPoolThatFindsTheHeapFullIsReadAtTheNextPoll() {
    LongSupplier[] pool = {FAILING_POOL};
    Generations generations = new Generations(() -> pool[0].getAsLong(), () -> 0, 0, Source.POOLS);
    HeapReading heap = afterCollection(500);
    generations.read(heap);
    assertThat(heap.oldUsedBytes).isZero();
    assertThat(heap.oldMaxBytes).isEqualTo(1000);
    pool[0] = () -> 300;
    generations.read(heap);
    assertThat(heap.oldUsedBytes).isEqualTo(300);
  }
}
