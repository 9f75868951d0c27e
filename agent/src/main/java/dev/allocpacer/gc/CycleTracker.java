package dev.allocpacer.gc;

/** Tells where a concurrent cycle stands from polled counts, since notifications come late. */
final class CycleTracker {
  private final GcPhase[] phaseAfterPause;
  private long cycles = -1;
  private long pauses;
  private long pausesInCycle;

  /** Takes the phase that follows each of a cycle's pauses. */
  CycleTracker(GcPhase... phaseAfterPause) {
    this.phaseAfterPause = phaseAfterPause.clone();
  }

  static CycleTracker forZgc() {
    return new CycleTracker(GcPhase.MARK, GcPhase.MARK, GcPhase.EVACUATION);
  }

  GcPhase update(long cyclesNow, long pausesNow) {
    if (cycles >= 0) {
      long fresh = pausesNow - pauses;
      pausesInCycle += fresh;
      if (cyclesNow != cycles) {
        // Fresh pauses beyond those that the ended cycles account for belong to the next one.
        long surplus = pausesInCycle - (cyclesNow - cycles) * phaseAfterPause.length;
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
