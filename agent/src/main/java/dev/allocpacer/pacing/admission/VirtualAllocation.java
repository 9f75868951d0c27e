package dev.allocpacer.pacing.admission;

import dev.allocpacer.stats.DecayingRate;

/**
 * What virtual threads allocate. Their carriers' counters give the true sum. The sites give each
 * thread's part, but only while armed, and too low where classes have no hooks.
 */
final class VirtualAllocation {
  private static final double WINDOW_SECONDS = 0.25;

  /** A larger gap is the work of threads that reach no site, and says nothing of those that do. */
  private static final double MAX_SCALE = 16;

  private final DecayingRate carried = new DecayingRate(WINDOW_SECONDS);
  private final DecayingRate carriedWhileArmed = new DecayingRate(WINDOW_SECONDS);
  private final DecayingRate estimated = new DecayingRate(WINDOW_SECONDS);
  private boolean armedThroughout;

  /** Notes that the sites miss a part of the interval under way. */
  void disarmed() {
    armedThroughout = false;
  }

  /** Ends an interval, with its bytes by the carriers' counters and by the sites. */
  void add(long carriedBytes, long estimatedBytes, double seconds, boolean armed) {
    carried.add((double) carriedBytes, seconds);
    if (armedThroughout) {
      carriedWhileArmed.add((double) carriedBytes, seconds);
      estimated.add((double) estimatedBytes, seconds);
    }
    armedThroughout = armed;
  }

  double bytesPerSecond() {
    return carried.perSecond();
  }

  /** Returns how many bytes they really allocate for each that the sites estimate, 1 at least. */
  double scale() {
    double sites = estimated.perSecond();
    return sites > 0 ? Math.max(1, Math.min(MAX_SCALE, carriedWhileArmed.perSecond() / sites)) : 1;
  }
}
