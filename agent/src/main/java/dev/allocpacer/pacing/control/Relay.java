package dev.allocpacer.pacing.control;

/**
 * Tells a job's own helpers, such as its scheduler, from light work. Requests come whatever the
 * heavy threads are doing. Helpers run when those hand over to them, and seldom beside them.
 */
final class Relay {
  /** In a longer tick, a hand-over looks like running side by side. */
  private static final double MAX_TICK_SECONDS = 0.005;

  /** Only this much of a lull counts, so that one quiet spell is not taken for many hand-overs. */
  private static final int HAND_OVER_TICKS = 25;

  private static final double MEMORY_TICKS = 4000;

  /** The verdict needs others to have run in this many ticks after a hand-over. */
  private static final double MIN_TICKS = 2 * HAND_OVER_TICKS;

  private int lullTicks = HAND_OVER_TICKS;

  // Recent ticks with and without the heavy threads, and those of them in which others ran.
  private double heavyTicks;
  private double besideTicks;
  private double handOverTicks;
  private double afterTicks;

  /** Takes one tick: whether a greedy lane ran or waited in it, and whether any other lane ran. */
  void update(double seconds, boolean greedyRan, boolean othersRan) {
    lullTicks = greedyRan ? 0 : Math.min(lullTicks, HAND_OVER_TICKS) + 1;
    if (seconds > MAX_TICK_SECONDS || lullTicks > HAND_OVER_TICKS) {
      return;
    }
    heavyTicks = count(heavyTicks, greedyRan);
    besideTicks = count(besideTicks, greedyRan && othersRan);
    handOverTicks = count(handOverTicks, !greedyRan);
    afterTicks = count(afterTicks, !greedyRan && othersRan);
  }

  private static double count(double ticks, boolean oneMore) {
    return ticks * (1 - 1 / MEMORY_TICKS) + (oneMore ? 1 : 0);
  }

  /** Tells whether most of what the modest threads do comes with the hand-overs. */
  boolean isSeen() {
    double anywayTicks = besideTicks / Math.max(1, heavyTicks) * (heavyTicks + handOverTicks);
    return afterTicks > MIN_TICKS && anywayTicks < (besideTicks + afterTicks) / 2;
  }
}
