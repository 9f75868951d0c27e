package dev.allocpacer.rate;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;

/** The room under ZGC and Shenandoah, which fail when the whole heap runs out during a cycle. */
final class HeapRoom extends Room {
  /**
   * The share of the heap that is kept for error. Whatever is still free when a cycle starts is
   * throughput lost, so it is small, and trouble widens it.
   */
  private static final double MARGIN = 0.01;

  /** With less runway than this, there is no time for a second look. */
  private static final double REACTION_SECONDS = 0.03;

  /** Light allocators may run this much faster, or the collector slower, than of late. */
  private static final double LIGHT_PADDING = 1.25;

  /**
   * They get at most this share of what live data leaves, or one long cycle would starve the rest.
   */
  private static final double MAX_LIGHT_SHARE = 1 / 3.0;

  /** Beyond this share of the heap, headroom would starve heavy allocators for little gain. */
  private static final double MAX_HEADROOM = 0.25;

  /** Two ticks, so that what is granted in one shows in the heap before the rest is. */
  private static final double MIN_SPEND_SECONDS = 0.004;

  /** Shenandoah frees memory as a cycle ends, so haste gains little and takes the processors. */
  private static final double SHENANDOAH_SPEND_CYCLES = 0.06;

  private final Forecasts forecasts;
  private final RegionWaste waste = new RegionWaste();
  private final boolean shenandoah;
  private double wastedBytes;
  private long cycles = -1;
  private long workedNanos;

  private HeapRoom(Forecasts forecasts, boolean shenandoah) {
    this.forecasts = forecasts;
    this.shenandoah = shenandoah;
  }

  static HeapRoom ofZgc(Forecasts forecasts) {
    return new HeapRoom(forecasts, false);
  }

  static HeapRoom ofShenandoah(Forecasts forecasts) {
    return new HeapRoom(forecasts, true);
  }

  @Override
  void measure(HeapReading heap, Demand demand, double caution) {
    wastedBytes = shenandoah ? waste.update(heap, demand) : 0;
    freeBytes = Math.max(0, heap.freeBytes() - wastedBytes);
    cycleSeconds = forecasts.cycles().cycleSeconds();
    drySeconds = forecasts.cycles().drySpellSeconds();
    spendSeconds =
        Math.max(MIN_SPEND_SECONDS, shenandoah ? SHENANDOAH_SPEND_CYCLES * cycleSeconds : 0);
    if (heap.phase != GcPhase.IDLE || heap.cycles != cycles) {
      cycles = heap.cycles;
      workedNanos = heap.nowNanos;
    }
    double idleSeconds = (heap.nowNanos - workedNanos) / 1e9;
    collectorIdles = idleSeconds > REACTION_SECONDS / 2;

    // Modest allocators cannot overshoot by the whole margin. Two pages are always partly filled.
    double wanted = 1 + demand.heavyBytesPerSecond + demand.lightBytesPerSecond;
    double error = Math.min(MARGIN * heap.maxBytes, 2 * REACTION_SECONDS * wanted);
    double pages = 2.0 * heap.granuleBytes;
    double light =
        Math.min(
            LIGHT_PADDING * demand.lightBytesPerSecond * drySeconds,
            MAX_LIGHT_SHARE * Math.max(0, heap.maxBytes - heap.reserveBytes - demand.liveBytes));
    double maxHeadroom = MAX_HEADROOM * heap.maxBytes;
    headroomBytes = Math.min(maxHeadroom, caution * (error + pages) + light + demand.largestBytes);

    waitingHelps = true;
    // Shenandoah's stall is often a full collection, whose length its cycles do not tell.
    stallSeconds =
        shenandoah ? Double.POSITIVE_INFINITY : forecasts.cycles().usualDrySpellSeconds();
    forecast = forecast(heap);
  }

  private Reason forecast(HeapReading heap) {
    // While Shenandoah copies, part of what is in use has come out of its reserve.
    boolean copying = heap.phase == GcPhase.EVACUATION || heap.phase == GcPhase.UPDATE_REFS;
    surelyFreeBytes = copying ? heap.maxBytes - heap.usedBytes - wastedBytes : freeBytes;
    double runway = runway(surelyFreeBytes, forecasts.flow().bytesPerSecond());
    double relief = forecasts.cycles().secondsUntilRelief(heap.nowNanos);
    // A shortfall by half is beyond the error of the forecast.
    return runway < Math.max(REACTION_SECONDS, relief / 2) || surelyFreeBytes < heap.granuleBytes
        ? Reason.RUNWAY
        : Reason.NONE;
  }

  @Override
  boolean stallsUnreported() {
    return true;
  }

  @Override
  boolean cautionHelps() {
    return true;
  }
}
