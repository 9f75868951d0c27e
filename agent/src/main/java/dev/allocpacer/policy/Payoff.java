package dev.allocpacer.policy;

import java.time.Duration;

/**
 * Judges pacing by what light work suffers. It is worth beginning when more than one request in a
 * hundred is delayed beyond the tolerance, and worth going on with while it halves that delay.
 */
final class Payoff {
  private static final double LATE_SHARE = 0.01;

  /** A change of load may cost one stall, so below this share it takes two poor trials in a row. */
  private static final double PLAIN_LATE_SHARE = 0.1;

  /** Delays without pacing are judged over about this long. */
  private static final double UNPACED_SECONDS = 10;

  /** Pacing is judged each time that threads have had to wait in this many seconds. */
  private static final double TRIAL_SECONDS = 15;

  /** Delays in its first seconds are left out, while the collector catches up. */
  private static final double SETTLING_SECONDS = 2;

  /** What has been suffered is remembered for this long, and forecasts of it are believed. */
  private static final long MEMORY_NANOS = 600_000_000_000L;

  /** A forecast of this many times the tolerance is believed without the evidence of a stall. */
  private static final double UNAFFORDABLE = 40;

  /** A forecast of this many times the tolerance is believed once, if it is all but certain. */
  private static final double AFFORDABLE = 4;

  /** Written when the options change. */
  private volatile double toleranceSeconds;

  private long lastNanos;
  private long waitedNanos;
  private boolean suffered;
  private long sufferedNanos;

  /** The longest delay without pacing, and the one that pacing last failed to halve. */
  private double unpacedSeconds;

  private double notHalvedSeconds;

  // The time in which an arrival would have been too late: without pacing, and in this trial.
  private double unpacedLateSeconds;
  private double pacedLateSeconds;
  private double trialSeconds;
  // Pacing is a guess until trouble has borne it out. One on a forecast lasts for one trial.
  private boolean borneOut;
  private long believedNanos;
  private boolean guessEnded;
  private boolean hasGuessed;

  private boolean suffers;
  private boolean tried;
  private boolean failed;
  private boolean lastWasPoor;

  void setTolerance(Duration tolerance) {
    toleranceSeconds = tolerance.toNanos() / 1e9;
  }

  /** Tells whether the options ask for pacing whatever it buys. */
  boolean isUnconditional() {
    return toleranceSeconds == 0;
  }

  /** Takes each decision, with whether the rate is being held. */
  void update(long nowNanos, Demand demand, boolean holding) {
    double seconds = Math.max(0, nowNanos - lastNanos) / 1e9;
    lastNanos = nowNanos;
    double delaySeconds = demand.delayNanos / 1e9;
    if (suffered && nowNanos - sufferedNanos > MEMORY_NANOS) {
      forgetSuffering();
      forgetFailure();
    }
    unpacedLateSeconds *= UNPACED_SECONDS / (UNPACED_SECONDS + seconds);
    double barSeconds = Math.max(toleranceSeconds, 2 * notHalvedSeconds);

    if (!holding || !demand.delayWasPaced) {
      unpacedLateSeconds += Math.max(0, delaySeconds - barSeconds);
      unpacedSeconds = Math.max(unpacedSeconds, delaySeconds);
    } else if (trialSeconds > SETTLING_SECONDS) {
      pacedLateSeconds +=
          Math.max(0, delaySeconds - Math.max(toleranceSeconds, unpacedSeconds / 2));
    }
    double lateNow = Math.max(0, demand.heldUpNanos / 1e9 - barSeconds);
    suffers = unpacedLateSeconds + (holding ? 0 : lateNow) > LATE_SHARE * UNPACED_SECONDS;
    waitedNanos = demand.waiting || demand.queueing ? nowNanos : waitedNanos;
    if (holding && nowNanos - waitedNanos < 1e9) {
      sufferedNanos = nowNanos;
      trialSeconds += seconds;
    }
    judge();
    guessEnded =
        suffered
            && !borneOut
            && !believesAlways(unpacedSeconds)
            && (nowNanos - believedNanos) / 1e9 > TRIAL_SECONDS;
    if (guessEnded) {
      hasGuessed = true;
      forgetSuffering();
    }
  }

  private void judge() {
    double lateShare = pacedLateSeconds / TRIAL_SECONDS;
    boolean poor = lateShare > LATE_SHARE;
    tried = trialSeconds > TRIAL_SECONDS;
    failed = tried && !isUnconditional() && poor && (lastWasPoor || lateShare > PLAIN_LATE_SHARE);
    if (tried) {
      lastWasPoor = poor && !failed;
      trialSeconds = failed ? 0 : SETTLING_SECONDS;
      pacedLateSeconds = 0;
    }
    if (failed) {
      notHalvedSeconds = unpacedSeconds;
      unpacedLateSeconds = 0;
    }
  }

  /** Tells whether light work suffers now, and by more than pacing has failed to cure. */
  boolean suffers() {
    return suffers;
  }

  /** Notes that the collector is the cause, and takes the stall that is forecast, if any. */
  void blameCollector(double stallSeconds) {
    unpacedSeconds = Math.max(unpacedSeconds, stallSeconds);
    believedNanos = suffered ? believedNanos : lastNanos;
    suffered = true;
    sufferedNanos = lastNanos;
  }

  /** Tells whether a forecast of a stall this long is reason enough to pace. */
  boolean believes(double stallSeconds, boolean sure) {
    return suffered
        || believesAlways(stallSeconds)
        || (sure && !hasGuessed && stallSeconds >= AFFORDABLE * toleranceSeconds);
  }

  private boolean believesAlways(double stallSeconds) {
    return stallSeconds >= UNAFFORDABLE * toleranceSeconds;
  }

  /** Takes a stall, or a degenerated or full collection. */
  void noteTrouble() {
    borneOut = true;
  }

  /** Tells whether pacing has just used up the time for a guess that no trouble has borne out. */
  boolean guessEnded() {
    return guessEnded;
  }

  /** Tells whether a trial has just ended in which pacing bought nothing. */
  boolean failed() {
    return failed;
  }

  /** Tells whether a trial has just ended in which pacing halved the delays. */
  boolean paid() {
    return tried && !failed && !lastWasPoor;
  }

  /** Tells whether a trial has just ended, on a collector whose stalls would be bearable. */
  boolean couldBear(double stallSeconds) {
    return tried && stallSeconds < toleranceSeconds;
  }

  /** Asks for fresh evidence before pacing begins again. */
  void forgetSuffering() {
    suffered = false;
    borneOut = false;
    suffers = false;
    unpacedSeconds = 0;
    unpacedLateSeconds = 0;
    trialSeconds = 0;
  }

  /** Gives pacing another try at the delays that it failed to cure. */
  void forgetFailure() {
    notHalvedSeconds = 0;
  }
}
