package dev.allocpacer.policy;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.HeapReading;

/** The room under ZGC and Shenandoah, which fail when the whole heap runs out during a cycle. */
final class HeapRoom extends Room {
  static final double MARGIN = Tune.of("margin", 0.02);
  static final double LIGHT_PADDING = Tune.of("pad", 1.25);
  static final double SPEND = Tune.of("spend", 0.1);
  static final double GRANULES = Tune.of("granules", 2);

  /** With less runway than this, there is no time for a second look. */
  private static final double REACTION_SECONDS = 0.03;

  private final Forecasts forecasts;

  HeapRoom(Forecasts forecasts) {
    this.forecasts = forecasts;
  }

  @Override
  void measure(HeapReading heap, Demand demand, double caution) {
    freeBytes = (double) heap.freeBytes();
    cycleSeconds = forecasts.cycles().cycleSeconds();
    spendSeconds = Math.max(0.02, SPEND * cycleSeconds);
    double margin = caution * (MARGIN * heap.maxBytes + GRANULES * heap.granuleBytes);
    double light = LIGHT_PADDING * demand.lightBytesPerSecond * cycleSeconds;
    headroomBytes = Math.min(heap.maxBytes / 4.0, margin + light + demand.largestBytes);
    waitingHelps = true;
    double runway = runway(freeBytes, forecasts.flow().bytesPerSecond());
    double remaining = forecasts.cycles().remainingSeconds(heap.nowNanos);
    forecast = Reason.NONE;
    if (runway < Math.max(REACTION_SECONDS, remaining / 4)) {
      forecast = Reason.RUNWAY;
    }
  }
}
