package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.GcPhase;

/** Tells where a concurrent cycle stands from polled counts, since notifications come late. */
final class CycleTracker {
  /** A cycle shows another pause well within this many times the length of the one before. */
  private static final int MAX_CYCLES_WITHOUT_PAUSE = 2;

  /** The pauses that a second collection of the young generation adds to a cycle. */
  private static final int YOUNG_PAUSES = 3;

  private final GcPhase[] phaseAfterPause;
  private long cycles = -1;
  private long pauses;
  private long pausesInCycle;
  private long cycleMillis;

  /**
   * Whether the running cycle is known only from a surplus of pauses, and until when that holds.
   */
  private boolean guessed;

  private long guessExpiresNanos;

  /** Takes the phase that follows each of a cycle's pauses. */
  CycleTracker(GcPhase... phaseAfterPause) {
    this.phaseAfterPause = phaseAfterPause.clone();
  }

  static CycleTracker forZgc() {
    return new CycleTracker(GcPhase.MARK, GcPhase.MARK, GcPhase.EVACUATION);
  }

  /**
   * For cycles whose number of pauses varies. The extra pauses of one that has just ended look like
   * the start of the next, so that is believed only for as long as another pause could take.
   *
   * @param cycleMillisNow the total length of the cycles that have ended
   */
  GcPhase update(long cyclesNow, long pausesNow, long cycleMillisNow, long nowNanos) {
    if (cyclesNow != cycles) {
      long lengthNanos = (cycleMillisNow - cycleMillis) * 1_000_000 / (cyclesNow - cycles);
      guessExpiresNanos = nowNanos + MAX_CYCLES_WITHOUT_PAUSE * lengthNanos;
      guessed = true;
      cycleMillis = cycleMillisNow;
    } else if (pausesNow != pauses) {
      guessed = false;
    } else if (guessed && nowNanos - guessExpiresNanos > 0) {
      pausesInCycle = 0;
    }
    return advance(cyclesNow, pausesNow, YOUNG_PAUSES);
  }

  GcPhase update(long cyclesNow, long pausesNow) {
    return advance(cyclesNow, pausesNow, 0);
  }

  private GcPhase advance(long cyclesNow, long pausesNow, int optionalPauses) {
    if (cycles >= 0) {
      long fresh = pausesNow - pauses;
      pausesInCycle += fresh;
      if (cyclesNow != cycles) {
        // Fresh pauses beyond those that the ended cycles account for belong to the next one.
        long surplus = pausesInCycle - (cyclesNow - cycles) * phaseAfterPause.length;
        surplus -= surplus >= optionalPauses ? optionalPauses : 0;
        pausesInCycle = Math.max(0, Math.min(fresh, surplus));
      }
    }
    cycles = cyclesNow;
    pauses = pausesNow;
    return pausesInCycle == 0
        ? GcPhase.IDLE
        : phaseAfterPause[(int) Math.min(pausesInCycle, phaseAfterPause.length) - 1];
  }
}
