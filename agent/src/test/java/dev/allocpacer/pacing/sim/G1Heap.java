package dev.allocpacer.pacing.sim;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.sensor.SensedG1;
import dev.allocpacer.gc.sensor.SensedG1.Pause;
import dev.allocpacer.gc.steering.CollectorRequest;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * G1 from 21 on: young collections, a marking, one young collection that prepares, and mixed ones.
 * Eden grows until a twentieth of the heap is free, even before a mixed collection. The agent sees
 * it only through the real sensor, which has to infer the phase from counts of pauses.
 */
final class G1Heap extends GenerationalHeap {
  private static final double MARKED_PER_SECOND = 500 * MB;
  private static final double REBUILD_SECONDS = 0.005;
  private static final int MIXED_COLLECTIONS = 3;

  /** Of the garbage that a marking finds, this share is in regions that are wholly dead. */
  double emptyRegionShare = 0.2;

  /** Whether requests are heard, as they are not if the user has set the periodic flags. */
  boolean steerable = true;

  long markings;
  private final SensedG1 sensed = new SensedG1((long) max, reading.granuleBytes, () -> nowNanos);
  private long toldPauseMillis;
  private double markLeft;
  private boolean remarked;
  private double garbage;
  private int pausesLeft;
  private double survival = 0.1;
  private boolean requested;

  /** G1 remembers a request until its mixed collections are over. */
  private boolean markingAsked;

  G1Heap(double maxMb, double liveMb) {
    super(Collector.G1, maxMb, liveMb);
  }

  @Override
  double edenTarget() {
    double free = max - old - survivor;
    return Math.max(
        max / 20, Math.min(Math.min(0.6 * max, free - max / 20), free / (1 + 2.2 * survival)));
  }

  @Override
  void collectYoung() {
    collectYoung(false);
  }

  private void collectYoung(boolean periodic) {
    double young = youngLive();
    survival += 0.3 * (Math.min(1, young / Math.max(1, eden + survivor)) - survival);
    boolean mixed = pausesLeft > 0 && pausesLeft <= MIXED_COLLECTIONS;
    double freed = mixed ? garbage / pausesLeft : 0;
    // Regions are taken if enough of them is dead, so on average less is copied than freed.
    double oldCopied = Math.min(max / 10, freed / 2);
    if (young + oldCopied > free()) {
      collectInFull();
      return;
    }
    evacuate(oldCopied);
    old -= freed;
    garbage -= freed;
    tell(mixed ? Pause.MIXED : pausesLeft > 0 ? Pause.PREPARE_MIXED : Pause.YOUNG, periodic);
    markingAsked |= periodic;
    if (pausesLeft > 0) {
      pausesLeft--;
    } else if (markLeft <= 0 && (old > 0.45 * max || markingAsked)) {
      markingAsked = false;
      requested = false;
      markings++;
      remarked = false;
      garbage = old;
      alive.forEach(data -> garbage -= data.old);
      markLeft = Math.max(0.01, (old - garbage) / MARKED_PER_SECOND / parallelism());
    }
  }

  @Override
  void collectInFull() {
    super.collectInFull();
    markLeft = 0;
    pausesLeft = 0;
    markingAsked = false;
    tell(Pause.FULL, false);
  }

  private void tell(Pause pause, boolean periodic) {
    sensed.setUse((long) old, (long) survivor, (long) eden);
    sensed.paused(pause, reading.pauseMillis - toldPauseMillis, periodic);
    toldPauseMillis = reading.pauseMillis;
  }

  @Override
  public void read(HeapReading into) {
    sensed.setUse((long) old, (long) survivor, (long) eden);
    sensed.prolong(reading.pauseMillis - toldPauseMillis);
    toldPauseMillis = reading.pauseMillis;
    sensed.read(into);
  }

  private boolean isAsked() {
    return requested || request == CollectorRequest.COLLECT;
  }

  @Override
  void advance(double seconds, SplittableRandom random) {
    if (markLeft > 0) {
      markLeft -= seconds * random.nextDouble(0.5, 1.5);
      if (markLeft < REBUILD_SECONDS && !remarked) {
        remarked = true;
        tell(Pause.REMARK, false);
      }
      if (markLeft <= 0) {
        old -= emptyRegionShare * garbage;
        garbage *= 1 - emptyRegionShare;
        pausesLeft = garbage > max / 20 ? MIXED_COLLECTIONS + 1 : 0;
        reading.cycles++;
        tell(Pause.CLEANUP, false);
      }
    } else if (isAsked() && random.nextDouble() < seconds / 0.005) {
      collectYoung(true);
    }
    publish();
  }

  @Override
  public boolean canCollect() {
    return steerable;
  }

  @Override
  BooleanSupplier beginCollection() {
    requested = true;
    long cycles = reading.oldCycles + 1;
    return () -> !requested && reading.oldCycles >= cycles;
  }
}
