package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** G1, whose concurrent marking shows as a traversal. */
final class G1Sensor implements HeapSensor {
  private final GarbageCollectorMXBean young = Beans.collector("G1 Young Generation");
  private final GarbageCollectorMXBean full = Beans.collector("G1 Old Generation");
  private final @Nullable MarkingPauses markingPauses = MarkingPauses.find();
  private final long regionBytes = VmFlags.number("G1HeapRegionSize", 1 << 20);
  private final long markingPercent = VmFlags.number("InitiatingHeapOccupancyPercent", 45);
  private final Generations generations = new Generations();
  private final G1Stage stage = new G1Stage();
  private long markingPausesSeen;
  private long markingMillis;
  private long oldWhenLastCollected;

  G1Sensor() {
    if (markingPauses != null) {
      markingPausesSeen = markingPauses.count().getAsLong();
      markingMillis = markingPauses.millis().getAsLong();
    }
  }

  @Override
  public void read(HeapReading into) {
    long youngBefore = into.youngCollections;
    long fullBefore = into.fullCollections;
    into.youngCollections = young.getCollectionCount();
    into.fullCollections = full.getCollectionCount();
    boolean markingPaused = readMarkingPauses(into);
    into.oldCycles = into.cycles + into.fullCollections;
    into.youngPauseMillis = young.getCollectionTime();
    into.pauseMillis = into.youngPauseMillis + full.getCollectionTime() + markingMillis;
    into.granuleBytes = regionBytes;
    Beans.readHeap(into);
    generations.read(into);
    if (into.fullCollections != fullBefore) {
      oldWasCollected();
      stage.fullCollection();
    } else if (into.youngCollections != youngBefore) {
      // Only a collection that takes old regions updates the old pool's collection usage.
      boolean mixed = oldWasCollected() && !markingPaused;
      into.mixedCollections += mixed ? 1 : 0;
      stage.youngCollection(mixed, into.oldUsedBytes > into.maxBytes / 100 * markingPercent);
    } else if (markingPaused) {
      oldWasCollected();
    }
    into.oldCycleRunning = stage.marking();

    into.phase = into.oldCycleRunning ? GcPhase.TRAVERSAL : GcPhase.IDLE;
  }

  private boolean readMarkingPauses(HeapReading into) {
    if (markingPauses == null) {
      return false;
    }
    long count = markingPauses.count().getAsLong();
    long millis = markingPauses.millis().getAsLong();
    boolean paused = markingPausesSeen < count;
    for (; markingPausesSeen < count; markingPausesSeen++) {
      if (stage.markingPause()) {
        into.cycles++;
        into.cleanupMillis += millis - markingMillis;
      } else {
        into.remarkMillis += millis - markingMillis;
      }
      markingMillis = millis;
    }
    return paused;
  }

  private boolean oldWasCollected() {
    long before = oldWhenLastCollected;
    oldWhenLastCollected = generations.oldUsedWhenLastCollected();
    return oldWhenLastCollected != before;
  }

  @Override
  public List<String> notes() {
    return markingPauses != null
        ? List.of()
        : List.of(
            "With -XX:-UsePerfData this JVM does not tell when G1's marking ends, so heavy"
                + " allocators may wait longer than they need to.");
  }
}
