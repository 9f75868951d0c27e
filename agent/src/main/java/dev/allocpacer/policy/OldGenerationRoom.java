package dev.allocpacer.policy;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.forecast.GenerationForecast;
import dev.allocpacer.gc.HeapReading;

/** The room under G1, which fails when the old generation fills before its marking has ended. */
final class OldGenerationRoom extends Room {
  static final double MARGIN = Tune.of("g1margin", 0.2);
  static final double SPEND = Tune.of("g1spend", 0.15);

  /** Bounds the room of an application that promotes next to nothing. */
  private static final double LEAST_SURVIVAL = 0.01;

  private final Forecasts forecasts;
  private double survival = 1;

  OldGenerationRoom(Forecasts forecasts) {
    this.forecasts = forecasts;
  }

  @Override
  void measure(HeapReading heap, Demand demand, double caution) {
    GenerationForecast generations = forecasts.generations();
    survival = Math.max(LEAST_SURVIVAL, generations.survivalRatio());
    cycleSeconds = forecasts.cycles().cycleSeconds();
    spendSeconds = Math.max(0.02, SPEND * cycleSeconds);
    double oldFree = (double) (heap.maxBytes - heap.oldUsedBytes - heap.survivorBytes);
    freeBytes = oldFree / survival - generations.pendingBytes();
    headroomBytes =
        MARGIN * Math.pow(caution, 0.3) * heap.maxBytes / survival
            + demand.lightBytesPerSecond * cycleSeconds;
    waitingHelps = heap.oldCycleRunning;
    double remaining = forecasts.cycles().remainingSeconds(heap.nowNanos);
    forecast = Reason.NONE;
    if (waitingHelps && spareBytes() < 0 && generations.secondsUntilFull(heap) < remaining) {
      forecast = Reason.OLD_FILLING;
    }
  }

  @Override
  double heapBytesPerByte() {
    return survival;
  }
}
