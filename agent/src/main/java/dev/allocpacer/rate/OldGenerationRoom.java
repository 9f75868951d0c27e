package dev.allocpacer.rate;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.steering.CollectorRequest;

/**
 * The room under G1, which fails when a collection finds no free regions to copy into. Until a
 * marking has ended, that is a matter of how full the old generation gets. The mixed collections
 * that follow copy old data too, and for them G1 lets eden and humongous arrays take too much. The
 * room is measured in bytes of allocation, of which only the survivors are copied.
 */
final class OldGenerationRoom extends Room {
  /** The part of the heap whose old regions one mixed collection may copy, by G1's default. */
  static final double EVACUATION_SHARE = 0.1;

  /** Where G1 cannot be asked to collect early, the eden that it chooses must fit in too. */
  private static final double UNSTEERED_MARGIN = 2 * EVACUATION_SHARE;

  /** A collection may copy this much more young data than the last ones did. */
  private static final double COPY_PADDING = 1.5;

  /** Slowing heavy allocators before the room is gone leaves a processor to the marking. */
  private static final double SPEND_CYCLES = 0.2;

  /** Time for a requested pause to begin, and for a grant to show in the heap. */
  private static final double MIN_SPEND_SECONDS = 0.02;

  /** Bounds the room of an application that promotes next to nothing. */
  private static final double MIN_SURVIVAL = 0.01;

  private final Forecasts forecasts;
  private final SustainedSurvival sustained = new SustainedSurvival();
  private final G1Warnings warnings;
  private final G1Requests requests = new G1Requests();
  private long oldCycles;
  private long oldBytes;
  private long freedBytes;

  OldGenerationRoom(Forecasts forecasts) {
    this.forecasts = forecasts;
    warnings = new G1Warnings(forecasts);
  }

  @Override
  void measure(HeapReading heap, Demand demand, double caution) {
    double survival = Math.max(MIN_SURVIVAL, sustained.update(forecasts.promotion(), demand.alone));
    cycleSeconds = forecasts.cycles().cycleSeconds();
    drySeconds = cycleSeconds;
    followOldGeneration(heap);
    boolean steered = demand.canCollect;
    measureOldGeneration(heap, demand, survival, steered);
    if (steered && heap.mixedPending) {
      measureEvacuation(heap, demand, survival);
    }
    surelyFreeBytes = Math.max(0, freeBytes - headroomBytes / 2);
    // Unless asked, G1 starts the collections that free the old generation only by allocation.
    waitingHelps = steered || heap.oldCycleRunning;
    // A full collection of even a small heap can take far longer than any tolerance.
    stallSeconds = Double.POSITIVE_INFINITY;
    forecast = warnings.update(heap, demand, this, survival);
    request =
        steered
            ? requests.update(heap, demand, this, forecasts.flow(), survival)
            : CollectorRequest.NONE;
  }

  private void followOldGeneration(HeapReading heap) {
    long bytes = heap.oldUsedBytes + heap.largeArrayBytes;
    freedBytes += Math.max(0, oldBytes - bytes);
    oldBytes = bytes;
    boolean little = freedBytes < Growth.NOTABLE_HEAPS * heap.maxBytes;
    freedTooLittle &= little;
    if (heap.oldCycles != oldCycles) {
      oldCycles = heap.oldCycles;
      freedTooLittle = little;
      freedBytes = 0;
    }
  }

  private void measureOldGeneration(
      HeapReading heap, Demand demand, double survival, boolean steered) {
    double oldFreeBytes = (double) (heap.maxBytes - heap.oldUsedBytes - heap.survivorBytes);
    double marginBytes =
        steered
            ? EVACUATION_SHARE * heap.maxBytes + heap.survivorBytes
            : UNSTEERED_MARGIN * heap.maxBytes;
    freeBytes = Math.max(0, oldFreeBytes / survival - forecasts.promotion().pendingBytes());
    headroomBytes = marginBytes / survival + demand.lightBytesPerSecond * cycleSeconds;
    spendSeconds = Math.max(MIN_SPEND_SECONDS, SPEND_CYCLES * cycleSeconds);
    // Humongous arrays can fill the heap without a collection. The one that then comes frees them,
    // but turns all of eden old for want of room, which is harmless only if the margin is left.
    if (steered && heap.largeArrayBytes > 0 && oldFreeBytes - heap.edenBytes() < marginBytes) {
      double keptBytes = copiedBytes(heap, survival) + arrayBytes(heap, demand);
      freeBytes = Math.min(freeBytes, headroomBytes + heap.freeBytes() - keptBytes);
    }
  }

  private void measureEvacuation(HeapReading heap, Demand demand, double survival) {
    double takenPerByte = 1 + COPY_PADDING * survival;
    freeBytes = Math.max(0, heap.freeBytes() - copiedBytes(heap, survival)) / takenPerByte;
    headroomBytes = EVACUATION_SHARE * heap.maxBytes / takenPerByte + arrayBytes(heap, demand);
    spendSeconds = MIN_SPEND_SECONDS;
  }

  /** Returns the young data that a collection would copy now. */
  private static double copiedBytes(HeapReading heap, double survival) {
    return COPY_PADDING * (heap.survivorBytes + survival * heap.edenBytes());
  }

  /** Returns the whole regions that the next array takes, if it is like the largest of late. */
  private static double arrayBytes(HeapReading heap, Demand demand) {
    double regionBytes = (double) Math.max(1, heap.granuleBytes);
    return Math.ceil(demand.largestBytes / regionBytes) * regionBytes;
  }

  /** An old generation can stay within the margin for good, while G1 copes. */
  @Override
  boolean isExhausted() {
    return super.isExhausted() && forecast != Reason.NONE;
  }

  @Override
  boolean stallsUnreported() {
    return false;
  }

  /** An emptier old generation means a larger eden, whose survivors need the room again. */
  @Override
  boolean cautionHelps() {
    return false;
  }
}
