package dev.allocpacer.pacing.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.snapshot.TimelinePoint;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private final Timeline timeline = new Timeline();
  private final TickRow tick = new TickRow();
  private final HeapReading heap = new HeapReading();
  private final Demand demand = new Demand();
  private long atMillis;

  private void tickAfter(long millis) {
    atMillis += millis;
    tick.readHeap(atMillis, millis / 1e3, heap, demand);
    tick.readPacing(millis / 1e3, new Allowance(), atMillis * 5, 0);
    timeline.add(tick.row());
  }

  @Test
  void itKeepsItsSizeAndItsTotalsAsItAgesAndEndsAtTheLastTick() {
    tickAfter(0);
    while (atMillis < 36_000_000) {
      heap.youngCollections++;
      tickAfter(100);
    }
    List<TimelinePoint> points = timeline.view();
    assertThat(points).hasSizeBetween(Timeline.CAPACITY / 2, Timeline.CAPACITY);
    assertThat(points).allMatch(point -> point.allocatedBytesPerSecond() == 5000);
    assertThat(points.stream().mapToLong(TimelinePoint::collections).sum()).isEqualTo(360_000);
    assertThat(points.get(points.size() - 1).atMillis()).isEqualTo(36_000_000);
  }

  @Test
  void aSpiralThatKeptTheControllerOutIsAGapWithItsCollectionsAndAnIdleSpellIsNone() {
    tickAfter(0);
    tickAfter(2000);
    tickAfter(20);
    heap.fullCollections = 8;
    heap.pauseMillis = 1900;
    tickAfter(2000);
    assertThat(timeline.view())
        .extracting(TimelinePoint::unseenMillis)
        .containsExactly(0L, 0L, 2000L);
    assertThat(timeline.view().get(2).fullCollections()).isEqualTo(8);
  }

  @Test
  void liveDataIsReadOnlyOnceTheMixedCollectionsAreOver() {
    heap.usedBytes = 1000;
    tickAfter(0);
    heap.oldCycles = 1;
    heap.mixedPending = true;
    demand.unheldBytes = 900;
    tickAfter(100);
    heap.mixedPending = false;
    demand.unheldBytes = 300;
    tickAfter(100);
    demand.unheldBytes = 600;
    tickAfter(100);
    assertThat(timeline.view().stream().map(TimelinePoint::liveBytes).filter(Objects::nonNull))
        .containsExactly(300L);
  }
}
