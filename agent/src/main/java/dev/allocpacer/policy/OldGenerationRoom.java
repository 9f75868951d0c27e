package dev.allocpacer.policy;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.forecast.GenerationForecast;
import dev.allocpacer.gc.HeapReading;

/**
 * The room under G1, which fails when the old generation fills before its marking has ended. It is
 * measured in bytes of allocation, of which only the survivors reach the old generation.
 */
final class OldGenerationRoom extends Room {
  /** Kept free of old data: G1's reserve, the smallest eden, and room for mixed collections. */
  private static final double MARGIN = 0.2;

  private static final double SPEND_CYCLES = 0.1;
  private static final double SHORTEST_SPEND_SECONDS = 0.02;

  /** Bounds the room of an application that promotes next to nothing. */
  private static final double LEAST_SURVIVAL = 0.01;

  private final Forecasts forecasts;
  private final SustainedSurvival sustained = new SustainedSurvival();

  private long collections;
  private long oldBytes;

  /** A collection earlier. One high reading may only be large arrays that the next one frees. */
  private long oldBytesBefore;

  OldGenerationRoom(Forecasts forecasts) {
    this.forecasts = forecasts;
  }

  @Override
  void measure(HeapReading heap, Demand demand, double caution) {
    GenerationForecast generations = forecasts.generations();
    double survival = Math.max(LEAST_SURVIVAL, sustained.update(generations, demand.alone));
    cycleSeconds = forecasts.cycles().cycleSeconds();
    drySeconds = cycleSeconds;
    spendSeconds = Math.max(SHORTEST_SPEND_SECONDS, SPEND_CYCLES * cycleSeconds);
    double oldFree = heap.maxBytes - heap.oldUsedBytes - heap.survivorBytes;
    freeBytes = Math.max(0, oldFree / survival - generations.pendingBytes());
    headroomBytes = MARGIN * heap.maxBytes / survival + demand.lightBytesPerSecond * cycleSeconds;
    barrenBytes = 2 * headroomBytes;
    surelyFreeBytes = Math.max(0, freeBytes - headroomBytes / 2);
    // Outside marking, the collections that free the old generation need allocation to start.
    waitingHelps = heap.oldCycleRunning;
    if (heap.youngCollections != collections) {
      collections = heap.youngCollections;
      oldBytesBefore = oldBytes;
    }
    oldBytes = heap.oldUsedBytes + heap.survivorBytes;
    double remaining = forecasts.cycles().remainingSeconds(heap.nowNanos);
    boolean filling =
        spareBytes() < 0
            && oldBytesBefore > (1 - 2 * MARGIN) * heap.maxBytes
            && generations.secondsUntilFull(heap) < remaining
            && runway(surelyFreeBytes, forecasts.flow().bytesPerSecond()) < remaining;
    forecast = waitingHelps && filling ? Reason.OLD_FILLING : Reason.NONE;
  }

  /** The margin is wide already, and many a healthy old generation is within twice that. */
  @Override
  boolean isTight() {
    return spareBytes() < 0;
  }

  /** An emptier old generation means a larger eden, whose survivors need the room again. */
  @Override
  boolean cautionHelps() {
    return false;
  }
}
