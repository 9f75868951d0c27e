package dev.allocpacer.rate;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.DecayingRate;

/**
 * Holds the share of time in pauses to a target. Pauses are paid for by allocation, so the allowed
 * rate is the target over the pause time that a byte costs, corrected by how far past pauses have
 * run over or under.
 */
public final class OverheadLaw {
  /** The target is a ceiling, and pauses come in lumps, so the aim is a little below it. */
  private static final double AIM = 0.9;

  /** Spans several collections, full ones included. */
  private static final double WINDOW_SECONDS = 5;

  /** The rate at which a heap's worth of allocation takes this long is the floor. */
  private static final double FLOOR_SECONDS = 200;

  /**
   * A pause that runs over is made up for within this time, at no less than this much of the rate.
   */
  private static final double OWED_SECONDS = 20;

  private static final double MIN_CORRECTION = 0.5;

  private static final double BURST_SECONDS = 0.05;

  private final HeapFlow flow;
  private final double share;
  private final DecayingRate paused = new DecayingRate(WINDOW_SECONDS);
  private final DecayingRate allocated = new DecayingRate(WINDOW_SECONDS);
  private boolean started;
  private long lastNanos;
  private long lastPauseMillis;
  private long allocatedAtLastPause;
  private long lastPauseNanos;
  private boolean engaged;

  /** Pause time earned and not spent, in seconds; negative when pauses have run over. */
  private double savedSeconds;

  public OverheadLaw(Forecasts forecasts, double targetShare) {
    flow = forecasts.flow();
    share = targetShare * AIM;
  }

  public void decide(HeapReading heap, Allowance allowance) {
    double maxSaved = share * WINDOW_SECONDS / 2;
    if (!started) {
      started = true;
      lastNanos = heap.nowNanos;
      lastPauseNanos = heap.nowNanos;
      lastPauseMillis = heap.pauseMillis;
      allocatedAtLastPause = flow.allocatedBytes();
      savedSeconds = maxSaved / 2;
    }
    double pauseSeconds = (heap.pauseMillis - lastPauseMillis) / 1e3;
    savedSeconds += share * (heap.nowNanos - lastNanos) / 1e9 - pauseSeconds;
    savedSeconds = Math.max(-share * OWED_SECONDS, Math.min(maxSaved, savedSeconds));
    lastNanos = heap.nowNanos;
    lastPauseMillis = heap.pauseMillis;
    if (pauseSeconds > 0) {
      double period = (heap.nowNanos - lastPauseNanos) / 1e9;
      paused.add(pauseSeconds, period);
      allocated.add((double) (flow.allocatedBytes() - allocatedAtLastPause), period);
      allocatedAtLastPause = flow.allocatedBytes();
      lastPauseNanos = heap.nowNanos;
    }
    engaged = savedSeconds < 0 || (engaged && savedSeconds < maxSaved);
    if (engaged && paused.perSecond() > 0 && allowance.reason != Reason.LEAK) {
      double correction = Math.max(MIN_CORRECTION, 1 + savedSeconds / maxSaved / 2);
      double rate = share * allocated.perSecond() / paused.perSecond() * correction;
      double floor = heap.maxBytes / FLOOR_SECONDS;
      allowance.bound(Reason.GC_OVERHEAD, rate, Math.max(rate, floor) * BURST_SECONDS, floor);
    }
  }
}
