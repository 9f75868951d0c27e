package dev.allocpacer.rate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GrowthTest {
  private static final long MB = 1 << 20;

  private final HeapReading heap = new HeapReading();
  private final Growth growth = new Growth(new HeapFlow(), false);

  @BeforeEach
  void makeGarbageBesideSomeLiveData() {
    heap.maxBytes = 640 * MB;
    heap.usedBytes = 280 * MB;
    heap.oldUsedBytes = heap.usedBytes;
    look();
    collectAfter(300, 0);
  }

  @Test
  void oneArrayThatAnEarlyCollectionFindsAliveIsNoGrowth() {
    collectAfter(20, 16);

    assertThat(growth.mostlyStays()).isFalse();
  }

  @Test
  void oneCollectionThatKeepsMuchShowsGrowth() {
    collectAfter(100, 80);

    assertThat(growth.mostlyStays()).isTrue();
  }

  @Test
  void severalSmallCollectionsShowItToo() {
    for (int i = 0; i < 5; i++) {
      collectAfter(20, 16);
    }

    assertThat(growth.mostlyStays()).isTrue();
  }

  private void collectAfter(int allocatedMb, int keptMb) {
    heap.usedBytes += allocatedMb * MB;
    look();
    heap.oldUsedBytes += keptMb * MB;
    heap.usedBytes = heap.oldUsedBytes;
    heap.youngCollections++;
    look();
  }

  private void look() {
    heap.nowNanos += 10_000_000;
    growth.update(heap, false);
  }
}
