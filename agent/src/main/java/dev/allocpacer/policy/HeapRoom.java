package dev.allocpacer.policy;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.forecast.GenerationForecast;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;

/** The room under ZGC and Shenandoah, which fail when the whole heap runs out during a cycle. */
final class HeapRoom extends Room {
  /**
   * The part of the heap that is kept for error. Whatever is still free when a cycle starts is
   * throughput lost, so it is small, and trouble widens it.
   */
  private static final double MARGIN = 0.01;

  /** Modest allocators cannot overshoot by that much, but only by this long at their rate. */
  private static final double ERROR_SECONDS = 0.05;

  /** After a stall or a long pause, light allocators need this much more to catch up. */
  private static final double BACKLOG = 0.06;

  /** These collectors pause for this long only when they have failed. */
  private static final long LONG_PAUSE_MILLIS = 50;

  /** Pages or regions that are in use but not yet full, and so kept too. */
  private static final double GRANULES = 2;

  /**
   * A waiter that max-delay lets go takes an allocation buffer of up to this size, however little
   * it allocates. The JVM keeps all buffers together to about this part of the heap.
   */
  private static final double BUFFER_BYTES = 256 << 10;

  private static final double MOST_BUFFERS = 0.03;

  /** A dry spell may always last this much of the longest recent one more. */
  private static final double LEAST_OF_SPELL = 0.4;

  /** Light allocators may run this much faster, or the collector slower, than of late. */
  private static final double LIGHT_PADDING = 1.25;

  /** Shenandoah's free regions are scattered, and a large array needs them side by side. */
  private static final double ARRAYS_FOR_ADJACENCY = 4;

  /**
   * Young cycles that follow each other closely promote large arrays, and then only an old cycle
   * frees them. An idle collector, though, needs to see the heap fill.
   */
  private static final double ARRAYS_DURING_YOUNG_CYCLES = 6;

  /** Beyond this part of the heap, headroom would starve heavy allocators for little gain. */
  private static final double MOST_HEADROOM = 0.25;

  /** A young generation with less room than this many barren cycles free is no use. */
  private static final double CRAMPED = 1.5;

  /** With less runway than this, there is no time for a second look. */
  private static final double REACTION_SECONDS = 0.03;

  /** Two ticks, so that what is granted in one shows in the heap before the rest is. */
  private static final double SHORTEST_SPEND_SECONDS = 0.004;

  /** The part of the headroom that is kept however long the collector idles. */
  private static final double IDLE_HEADROOM = 0.6;

  private final Forecasts forecasts;
  private final SustainedSurvival sustained = new SustainedSurvival();
  private final double spendCycles;
  private final boolean needsAdjacent;
  private long cycles = -1;
  private long pauseMillis;
  private double alarm;
  private long workedNanos;

  private HeapRoom(Forecasts forecasts, double spendCycles, boolean needsAdjacent) {
    this.needsAdjacent = needsAdjacent;
    this.forecasts = forecasts;
    this.spendCycles = spendCycles;
  }

  /** ZGC frees memory as it relocates. What is used before it next marks is back a cycle sooner. */
  static HeapRoom ofZgc(Forecasts forecasts) {
    return new HeapRoom(forecasts, 0, false);
  }

  /** Shenandoah frees memory as a cycle ends, so haste gains little and takes the processors. */
  static HeapRoom ofShenandoah(Forecasts forecasts) {
    return new HeapRoom(forecasts, 0.06, true);
  }

  @Override
  void measure(HeapReading heap, Demand demand, double caution) {

    freeBytes = heap.freeBytes();
    cycleSeconds = forecasts.cycles().cycleSeconds();
    drySeconds = forecasts.cycles().drySpellSeconds();
    spendSeconds = Math.max(SHORTEST_SPEND_SECONDS, spendCycles * cycleSeconds);
    double wanted = 1 + demand.heavyBytesPerSecond + demand.lightBytesPerSecond;
    double error = Math.min(MARGIN * heap.maxBytes, wanted * ERROR_SECONDS);
    double margin =
        caution * (error + GRANULES * heap.granuleBytes) + catchUp(heap, demand, wanted);
    double light = LIGHT_PADDING * demand.lightBytesPerSecond * drySeconds;
    // Whether a cycle is barren must not depend on how modest the allocators are.
    double modesty = MARGIN * heap.maxBytes - error;
    barrenBytes = Math.min(2 * (margin + light + modesty), MOST_HEADROOM / 2 * heap.maxBytes);
    cramped = heap.maxBytes - heap.reserveBytes - heap.oldUsedBytes < CRAMPED * barrenBytes;
    keepHeadroom(heap, demand, caution, margin, light);
    waitingHelps = true;
    forecast = forecast(heap, sustained.update(forecasts.generations(), demand.alone));
  }

  /** Returns the bytes for threads that go on all at once: after a stall, or at max-delay. */
  private double catchUp(HeapReading heap, Demand demand, double wantedBytesPerSecond) {
    // A stalled crowd's rate says little, since most of it has yet to run.
    double buffers = demand.waiters * BUFFER_BYTES;
    double backlog = 2 * wantedBytesPerSecond * ERROR_SECONDS + buffers;
    double bytes = alarm(heap) * Math.min(BACKLOG * heap.maxBytes, backlog);
    return drySeconds * LIGHT_PADDING > demand.maxDelaySeconds
        ? bytes + Math.min(buffers, MOST_BUFFERS * heap.maxBytes)
        : bytes;
  }

  private void keepHeadroom(
      HeapReading heap, Demand demand, double caution, double marginBytes, double lightBytes) {
    if (heap.phase != GcPhase.IDLE || heap.cycles != cycles) {
      cycles = heap.cycles;
      workedNanos = heap.nowNanos;
    }
    // A collector that stays idle is waiting for the heap to fill, so the headroom gives way.
    double idleSeconds = (heap.nowNanos - workedNanos) / 1e9;
    double patience = Math.max(REACTION_SECONDS, cycleSeconds / 4);
    double kept = Math.max(IDLE_HEADROOM, Math.min(1, 1.25 - idleSeconds / patience / 2));
    double arrays = arraysKept(heap, caution, idleSeconds) * demand.largestBytes;
    // What light allocators have taken during this dry spell they will not need again.
    double spellLeft = 1 - forecasts.cycles().drySeconds(heap.nowNanos) / drySeconds;
    double light = lightBytes * Math.max(LEAST_OF_SPELL, spellLeft);
    headroomBytes = kept * Math.min(MOST_HEADROOM * heap.maxBytes, marginBytes + light + arrays);
    collectorIdles = idleSeconds > REACTION_SECONDS / 2;
  }

  /** Returns for how many arrays like the largest recent one headroom is kept. */
  private double arraysKept(HeapReading heap, double caution, double idleSeconds) {
    if (needsAdjacent) {
      return ARRAYS_FOR_ADJACENCY * Math.sqrt(caution);
    }
    return heap.oldMaxBytes > 0 && idleSeconds < SHORTEST_SPEND_SECONDS
        ? ARRAYS_DURING_YOUNG_CYCLES
        : 1;
  }

  /** Returns 1 while the heap is exhausted, and half as much after each cycle since. */
  private double alarm(HeapReading heap) {
    if (heap.cycles != cycles) {
      alarm /= 2;
    }
    if (heap.maxBytes - heap.usedBytes < 2 * heap.granuleBytes
        || heap.pauseMillis - pauseMillis > LONG_PAUSE_MILLIS) {
      alarm = 1;
    }
    pauseMillis = heap.pauseMillis;
    return alarm;
  }

  private Reason forecast(HeapReading heap, double survival) {
    // While Shenandoah copies, part of what is in use has come out of its reserve.
    boolean copying = heap.phase == GcPhase.EVACUATION || heap.phase == GcPhase.UPDATE_REFS;
    surelyFreeBytes = copying ? heap.maxBytes - heap.usedBytes : freeBytes;
    double runway = runway(surelyFreeBytes, forecasts.flow().bytesPerSecond());
    // A shortfall by half is beyond the error of the forecast.
    double relief = forecasts.cycles().secondsUntilRelief(heap.nowNanos);
    if (runway < Math.max(REACTION_SECONDS, relief / 2) || surelyFreeBytes < heap.granuleBytes) {
      return Reason.RUNWAY;
    }
    GenerationForecast generations = forecasts.generations();
    double remaining = generations.oldCycleRemainingSeconds(heap);
    double promotion = survival * forecasts.flow().bytesPerSecond();
    return heap.oldCycleRunning
            && generations.statistics().valid()
            && generations.secondsUntilFull(heap) < remaining
            && runway(heap.maxBytes - heap.oldUsedBytes, promotion) < remaining
        ? Reason.OLD_FILLING
        : Reason.NONE;
  }

  @Override
  boolean isTight() {
    return spareBytes() < headroomBytes;
  }

  @Override
  boolean cautionHelps() {
    return true;
  }
}
