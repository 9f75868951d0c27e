package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.PerfCounters;
import dev.allocpacer.gc.VmFlags;
import dev.allocpacer.gc.sensor.G1Counters.Pause;
import java.util.List;
import java.util.function.LongSupplier;

/** G1, whose concurrent marking shows as a traversal. */
final class G1Sensor implements HeapSensor {
  /** A heap that pauses during this many readings in a row is read as it comes. */
  private static final int MAX_READINGS = 4;

  /** Humongous arrays that take less than this part of the heap between two pauses hardly show. */
  private static final int NOTABLE_ARRAYS_DIVISOR = 100;

  private static final long UNKNOWN = -1;

  /** The flags that the sensor goes by. */
  record Flags(long regionBytes, long markingPercent, long maxMixedCollections) {
    static Flags ofThisJvm() {
      return new Flags(
          VmFlags.number("G1HeapRegionSize", 1 << 20),
          // Java 27 renames the flag.
          VmFlags.number("G1IHOP", VmFlags.number("InitiatingHeapOccupancyPercent", 45)),
          VmFlags.number("G1MixedGCCountTarget", 8));
    }
  }

  private final G1Counters counters;
  private final Generations generations;
  private final LongSupplier clockNanos;
  private final long regionBytes;
  private final MarkingThreshold threshold;
  private final G1Stage stage;

  // The pauses that the stage has been told of.
  private long youngCollections;
  private long fullCollections;
  private long markingPauses;
  private long markingMillis;

  // Read together with the counts.
  private long committedBytes;
  private long oldWhenLastCollected = UNKNOWN;
  private long youngEnd;
  private long fullEnd;
  private long markingEnd;
  private boolean markingRequested;

  private long notMarkingNanos;

  G1Sensor(G1Counters counters, Generations generations, Flags flags, LongSupplier clockNanos) {
    this.counters = counters;
    this.generations = generations;
    this.clockNanos = clockNanos;
    regionBytes = flags.regionBytes;
    threshold = new MarkingThreshold(flags.markingPercent);
    youngCollections = counters.count(Pause.YOUNG);
    fullCollections = counters.count(Pause.FULL);
    markingPauses = counters.count(Pause.MARKING);
    markingMillis = counters.totalMillis(Pause.MARKING);
    stage = new G1Stage(fullCollections == 0 && markingPauses % 2 == 1, flags.maxMixedCollections);
    notMarkingNanos = clockNanos.getAsLong();
  }

  static G1Sensor ofThisJvm() {
    PerfCounters perf = PerfCounters.ofThisJvm();
    return new G1Sensor(
        new JvmG1Counters(perf),
        Generations.ofPausingCollector(perf),
        Flags.ofThisJvm(),
        System::nanoTime);
  }

  @Override
  public void read(HeapReading into) {
    boolean first = into.maxBytes == 0;
    long oldBefore = into.oldUsedBytes;
    long collectedBefore = oldWhenLastCollected;
    long markingNow = readBetweenPauses(into);
    boolean collected =
        into.youngCollections != youngCollections || into.fullCollections != fullCollections;
    if (first || collected || markingNow != markingPauses) {
      generations.readNow(into);
      if (collected || first) {
        leaveOutNewArrays(into);
      } else {
        into.oldUsedBytes = Math.min(into.oldUsedBytes, oldBefore);
      }
      boolean oldShrank = into.oldUsedBytes < oldBefore;
      boolean comparable =
          collectedBefore != UNKNOWN
              && oldWhenLastCollected != UNKNOWN
              && markingNow == markingPauses;
      boolean hadOldRegions = comparable ? oldWhenLastCollected != collectedBefore : oldShrank;
      followPauses(into, markingNow, hadOldRegions, oldShrank && comparable);
    }
    into.cycles = stage.cycles();
    into.oldCycles = into.cycles + into.fullCollections;
    if (collected || first) {
      threshold.collected(into.oldUsedBytes, committedBytes);
    }
    doubtMarking(into);
    into.granuleBytes = regionBytes;
    into.largeArrayBytes = Math.max(0, generations.oldBytesNow() - into.oldUsedBytes);
    into.oldCycleRunning = stage.marking();
    into.mixedPending = stage.mixedPending();
    into.phase = into.oldCycleRunning ? GcPhase.TRAVERSAL : GcPhase.IDLE;
  }

  /** Reads again if a pause fell into the reading, and returns the count of marking pauses. */
  private long readBetweenPauses(HeapReading into) {
    for (int readings = 1; ; readings++) {
      into.youngCollections = counters.count(Pause.YOUNG);
      into.fullCollections = counters.count(Pause.FULL);
      long markingNow = counters.count(Pause.MARKING);
      long pauses = into.youngCollections + into.fullCollections + markingNow;
      into.youngPauseMillis = counters.totalMillis(Pause.YOUNG);
      into.pauseMillis =
          into.youngPauseMillis
              + counters.totalMillis(Pause.FULL)
              + counters.totalMillis(Pause.MARKING);
      committedBytes = counters.readHeap(into);
      if (pauses != youngCollections + fullCollections + markingPauses) {
        youngEnd = counters.lastEnd(Pause.YOUNG);
        fullEnd = counters.lastEnd(Pause.FULL);
        markingEnd = counters.lastEnd(Pause.MARKING);
        markingRequested = counters.lastCauseAsksForMarking();
        boolean mayBeMixed = stage.remarked() || stage.mixedPending() || markingNow > markingPauses;
        oldWhenLastCollected = mayBeMixed ? readOldPool(into) : UNKNOWN;
      }
      long pausesAfter =
          counters.count(Pause.YOUNG) + counters.count(Pause.FULL) + counters.count(Pause.MARKING);
      if (pausesAfter == pauses || readings == MAX_READINGS) {
        return markingNow;
      }
    }
  }

  /**
   * The old generation's counter includes the humongous arrays allocated since the pause, which can
   * be most of the heap by the time of the poll. Only the pause's own record leaves them out.
   */
  private void leaveOutNewArrays(HeapReading into) {
    long notableBytes = into.maxBytes / NOTABLE_ARRAYS_DIVISOR;
    if ((into.largeArrayBytes < notableBytes && !counters.lastCauseIsHumongous())
        || !Generations.canReadPools(into)) {
      return;
    }
    boolean full = into.fullCollections != fullCollections && fullEnd >= youngEnd;
    try {
      into.oldUsedBytes = counters.oldBytesAfterLast(full ? Pause.FULL : Pause.YOUNG);
    } catch (InternalError | OutOfMemoryError heapIsFull) {
      // Then the counter is right.
    }
  }

  private long readOldPool(HeapReading heap) {
    try {
      return Generations.canReadPools(heap) ? counters.oldBytesWhenLastCollected() : UNKNOWN;
    } catch (InternalError | OutOfMemoryError heapIsFull) {
      return UNKNOWN;
    }
  }

  /** Tells the stage of the pauses since the last poll, in the order in which they ended. */
  private void followPauses(
      HeapReading into, long markingNow, boolean hadOldRegions, boolean oldShrank) {
    long young = into.youngCollections - youngCollections;
    long marking = markingNow - markingPauses;
    youngCollections = into.youngCollections;
    markingPauses = markingNow;
    if (into.fullCollections != fullCollections) {
      fullCollections = into.fullCollections;
      if (markingEnd <= fullEnd) {
        followMarkingPauses(into, marking);
        marking = 0;
      }
      stage.fullCollection();
      threshold.collected(into.oldUsedBytes, committedBytes);
      // The young collection that failed came before it.
      young = youngEnd > fullEnd ? Math.min(1, young) : 0;
    }
    // Where the order is not told, the pause that ends a wait is taken to have come first.
    boolean youngFirst = youngEnd < markingEnd;
    // A remark needs a young collection before it, even if another one followed it.
    long youngBefore = youngFirst ? young : stage.marking() ? 0 : Math.max(0, young - 1);
    followYoungCollections(into, youngBefore, hadOldRegions, oldShrank);
    followMarkingPauses(into, marking);
    followYoungCollections(into, young - youngBefore, hadOldRegions, oldShrank);
  }

  private void followYoungCollections(
      HeapReading into, long count, boolean hadOldRegions, boolean oldShrank) {
    for (long i = 0; i < count; i++) {
      if (stage.youngCollection(
          hadOldRegions, oldShrank, markingRequested, threshold.isReached())) {
        into.mixedCollections++;
      }
    }
  }

  private void followMarkingPauses(HeapReading into, long count) {
    for (long i = 0; i < count; i++) {
      long millis = counters.totalMillis(Pause.MARKING) - markingMillis;
      markingMillis += millis;
      boolean announced = stage.marking();
      if (!stage.markingPause()) {
        into.cleanupMillis += millis;
        continue;
      }
      into.remarkMillis += millis;
      if (!announced) {
        threshold.missedMarking();
      }
    }
  }

  private void doubtMarking(HeapReading heap) {
    long nowNanos = clockNanos.getAsLong();
    if (!stage.marking() || stage.remarked() || !counters.countsMarkingPauses()) {
      notMarkingNanos = nowNanos;
    } else if (threshold.provesWrong((nowNanos - notMarkingNanos) / 1e9, heap.oldUsedBytes)) {
      stage.notMarkingAfterAll();
    }
  }

  @Override
  public List<String> notes() {
    return counters.countsMarkingPauses()
        ? List.of()
        : List.of(
            "With -XX:-UsePerfData this JVM does not tell when G1's marking ends, so heavy"
                + " allocators may wait longer than they need to.");
  }
}
