package dev.allocpacer.policy;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.DecayingRate;
import java.util.SplittableRandom;

/** A collector in a few lines. It advances by steps, and hands out memory while it has some. */
abstract class SimulatedHeap {
  static final double MB = 1 << 20;

  final HeapReading reading = new HeapReading();
  final Collector collector;
  final double max;
  double live;

  /** Failures so far: stalled cycles, or full collections. */
  long troubles;

  SimulatedHeap(Collector collector, double maxMb, double liveMb) {
    this.collector = collector;
    max = maxMb * MB;
    live = liveMb * MB;
    reading.maxBytes = (long) max;
    reading.granuleBytes = 1 << 20;
  }

  /** Returns how many of the bytes it could give. */
  abstract double allocate(double bytes);

  abstract void advance(double seconds, SplittableRandom random);

  /** Marks what is live, then frees what was dead at the start: ZGC early, Shenandoah late. */
  static final class Concurrent extends SimulatedHeap {
    private static final double MARKED_PER_SECOND = 600 * MB;

    /** Memory that the collector refuses without any bean saying so. */
    double hiddenReserve;

    boolean hung;

    /** If so, what is live is old. */
    boolean generational;

    /** After this many, cycles look only at the young generation. */
    int oldCyclesLeft = Integer.MAX_VALUE;

    private boolean oldCycle = true;
    private final DecayingRate rate = new DecayingRate(1);
    private double used;
    private double allocated;
    private double garbage;
    private double markLeft;
    private double relocateLeft;
    private boolean stalled;

    Concurrent(Collector collector, double maxMb, double liveMb) {
      super(collector, maxMb, liveMb);
      used = live;
      reading.reserveBytes = collector == Collector.SHENANDOAH ? (long) (max / 20) : 0;
    }

    private double free() {
      return Math.max(0, max - used - reading.reserveBytes - hiddenReserve);
    }

    @Override
    double allocate(double bytes) {
      double given = Math.min(bytes, free());
      troubles += given < bytes && !stalled ? 1 : 0;
      stalled |= given < bytes;
      used += given;
      allocated += given;
      return given;
    }

    @Override
    void advance(double seconds, SplittableRandom random) {
      rate.add(allocated, seconds);
      allocated = 0;
      double cycle = live / MARKED_PER_SECOND;
      if (reading.phase == GcPhase.IDLE) {
        if (free() < Math.max(max / 20, 2 * cycle * rate.perSecond())) {
          reading.phase = GcPhase.MARK;
          oldCycle = oldCyclesLeft-- > 0;
          garbage = Math.max(0, used - live);
          markLeft = cycle * random.nextDouble(0.9, 1.1);
          relocateLeft = cycle / 3;
        }
      } else if (markLeft > 0) {
        markLeft -= hung ? 0 : seconds;
      } else {
        relocate(seconds);
      }
      reading.usedBytes = (long) used;
      reading.oldCycleRunning = oldCycle && reading.phase != GcPhase.IDLE;
      reading.oldMaxBytes = generational ? (long) max : 0;
      reading.oldUsedBytes = generational ? (long) live : 0;
    }

    private void relocate(double seconds) {
      reading.phase = GcPhase.EVACUATION;
      boolean last = relocateLeft <= seconds;
      double freed = collector == Collector.ZGC ? garbage * seconds / relocateLeft : 0;
      freed = last ? garbage : freed;
      garbage -= freed;
      used -= freed;
      relocateLeft -= seconds;
      if (last) {
        reading.phase = GcPhase.IDLE;
        reading.cycles++;
        reading.oldCycles += oldCycle ? 1 : 0;
        stalled = false;
      }
    }
  }

  /**
   * An eden whose survivors fill an old generation. G1 marks it; Parallel only collects in full.
   */
  static final class Generational extends SimulatedHeap {
    private static final double COPIED_PER_MILLI = 1.5 * MB;

    double survival = 0.1;

    /** Short-lived large arrays that one look in five after a collection finds in the old pool. */
    double passingArrayBytes;

    /** Whether mixed collections find no room to copy into. */
    boolean mixedCollectionsFail;

    private double old;
    private double eden;
    private double garbage;
    private double markLeft;
    private int mixedLeft;
    private double pauseMillis;

    Generational(Collector collector, double maxMb, double liveMb) {
      super(collector, maxMb, liveMb);
      old = live;
      reading.oldMaxBytes = (long) max;
    }

    @Override
    double allocate(double bytes) {
      eden += bytes;
      if (eden > Math.max(max / 20, (0.9 * max - old) / 2)) {
        collectYoung();
      }
      return bytes;
    }

    private void collectYoung() {
      old += survival * eden;
      pauseMillis += survival * eden / COPIED_PER_MILLI;
      eden = 0;
      reading.youngCollections++;
      if (old > 0.95 * max) {
        old = live;
        pauseMillis += live / MB;
        markLeft = 0;
        mixedLeft = 0;
        reading.fullCollections++;
        troubles++;
      } else if (mixedLeft > 0) {
        old -= garbage / mixedLeft;
        garbage -= garbage / mixedLeft--;
        old = mixedCollectionsFail ? max : old;
        reading.mixedCollections++;
      } else if (collector == Collector.G1 && markLeft <= 0 && old > 0.45 * max) {
        garbage = old - live;
        markLeft = live / (300 * MB);
      }
    }

    @Override
    void advance(double seconds, SplittableRandom random) {
      if (markLeft > 0) {
        markLeft -= seconds * random.nextDouble(0.5, 1.5);
        if (markLeft <= 0) {
          mixedLeft = 4;
          reading.cycles++;
        }
      }
      reading.oldCycles = reading.cycles + reading.fullCollections;
      reading.oldCycleRunning = markLeft > 0;
      reading.phase = markLeft > 0 ? GcPhase.TRAVERSAL : GcPhase.IDLE;
      reading.oldUsedBytes =
          (long) (old + (reading.youngCollections % 5 == 4 ? passingArrayBytes : 0));
      reading.usedBytes = (long) (old + eden);
      reading.pauseMillis = (long) pauseMillis;
    }
  }
}
