package dev.allocpacer.pacing.sim;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.CollectorRequest;
import dev.allocpacer.gc.GcPhase;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * G1 from 21 on: young collections, a marking, one young collection that prepares, and mixed ones.
 * Eden grows until a twentieth of the heap is free, even before a mixed collection.
 */
final class G1Heap extends GenerationalHeap {
  private static final double MARKED_PER_SECOND = 500 * MB;
  private static final int MIXED_COLLECTIONS = 3;

  /** Of the garbage that a marking finds, this share is in regions that are wholly dead. */
  double emptyRegionShare = 0.2;

  /** Whether requests are heard, as they are not if the user has set the periodic flags. */
  boolean steerable = true;

  long markings;
  private double markLeft;
  private double garbage;
  private int pausesLeft;
  private double survival = 0.1;
  private boolean requested;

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
    reading.mixedCollections += mixed ? 1 : 0;
    if (pausesLeft > 0) {
      pausesLeft--;
    } else if (markLeft <= 0 && (old > 0.45 * max || isAsked())) {
      requested = false;
      markings++;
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
  }

  private boolean isAsked() {
    return requested || request == CollectorRequest.COLLECT;
  }

  @Override
  void advance(double seconds, SplittableRandom random) {
    if (markLeft > 0) {
      markLeft -= seconds * random.nextDouble(0.5, 1.5);
      if (markLeft <= 0) {
        old -= emptyRegionShare * garbage;
        garbage *= 1 - emptyRegionShare;
        pausesLeft = garbage > max / 20 ? MIXED_COLLECTIONS + 1 : 0;
        reading.cycles++;
      }
    } else if (isAsked() && random.nextDouble() < seconds / 0.005) {
      collectYoung();
    }
    reading.oldCycleRunning = markLeft > 0;
    reading.mixedPending = pausesLeft > 0;
    reading.phase = markLeft > 0 ? GcPhase.TRAVERSAL : GcPhase.IDLE;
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
