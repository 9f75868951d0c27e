package dev.allocpacer.pacing.sim;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.rewrite.bytecode.ClassRewriter.Result;
import dev.allocpacer.stats.DecayingRate;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * Marks what is live, then frees what was dead at the start: ZGC as it goes, Shenandoah at the end.
 */
final class ConcurrentHeap extends ModelHeap {
  private static final double MARKED_PER_SECOND = 600 * MB;

  /** Memory that the collector refuses without any bean saying so. */
  double hiddenReserve;

  boolean hung;

  /**
   * How long a stall-free collector takes to notice that it should start. ZGC looks every 0.1 s.
   */
  double lookSeconds;

  /** If so, it starts by itself only when this little of the heap is free, whatever the rate. */
  double startsAtFreeShare;

  private final DecayingRate rate = new DecayingRate(1);
  private double used;
  private double allocated;
  private double garbage;
  private double markLeft;
  private double relocateLeft;
  private double idleSeconds;
  private boolean stalled;
  private boolean stalledAtStart;
  private boolean exhausted;
  private boolean requested;

  ConcurrentHeap(Collector collector, double maxMb, double liveMb) {
    super(collector, maxMb, liveMb);
    used = cache.old;
    reading.reserveBytes = collector == Collector.SHENANDOAH ? (long) (max / 20) : 0;
    reading.usedBytes = (long) used;
  }

  private double free() {
    return Math.max(0, max - used - reading.reserveBytes - hiddenReserve);
  }

  @Override
  Result allocate(double bytes) {
    if (bytes <= free()) {
      used += bytes;
      allocated += bytes;
      return Result.DONE;
    }
    troubles += stalled ? 0 : 1;
    stalled = true;
    Result result = exhausted ? Result.OUT_OF_MEMORY : Result.STALLED;
    exhausted = false;
    return result;
  }

  @Override
  boolean hasRoomForCanary() {
    return free() >= MB;
  }

  @Override
  void advance(double seconds, SplittableRandom random) {
    rate.add(allocated, seconds);
    allocated = 0;
    if (reading.phase == GcPhase.IDLE) {
      idleSeconds += seconds;
      startIfDue(random);
    } else if (markLeft > 0) {
      markLeft -= hung ? 0 : seconds;
    } else {
      relocate(seconds);
    }
    reading.usedBytes = (long) used;
    reading.oldCycleRunning = reading.phase != GcPhase.IDLE;
  }

  private void startIfDue(SplittableRandom random) {
    double cycle = Math.max(0.01, live() / MARKED_PER_SECOND / parallelism());
    double threshold =
        startsAtFreeShare > 0
            ? startsAtFreeShare * max
            : Math.max(max / (collector == Collector.ZGC ? 20 : 10), 2 * cycle * rate.perSecond());
    if (requested || stalled || (idleSeconds >= lookSeconds && free() < threshold)) {
      reading.phase = GcPhase.MARK;
      requested = false;
      stalledAtStart = stalled;
      idleSeconds = 0;
      garbage = Math.max(0, used - live());
      markLeft = cycle * random.nextDouble(0.9, 1.1);
      relocateLeft = cycle / 3;
    }
  }

  private void relocate(double seconds) {
    reading.phase = GcPhase.EVACUATION;
    boolean last = relocateLeft <= seconds;
    double freed =
        last ? garbage : collector == Collector.ZGC ? garbage * seconds / relocateLeft : 0;
    garbage -= freed;
    used -= freed;
    relocateLeft -= seconds;
    if (last) {
      reading.phase = GcPhase.IDLE;
      reading.cycles++;
      reading.oldCycles++;
      exhausted = stalledAtStart && max - reading.reserveBytes - live() < max / 40;
      stalled = false;
    }
  }

  @Override
  public boolean canCollect() {
    return collector == Collector.ZGC;
  }

  @Override
  BooleanSupplier beginCollection() {
    requested = true;
    long cycles = reading.cycles + (reading.phase == GcPhase.IDLE ? 1 : 2);
    return () -> reading.cycles >= cycles;
  }
}
