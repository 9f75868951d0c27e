package dev.allocpacer.rate;

import dev.allocpacer.gc.HeapReading;

/**
 * The evidence for pacing: delays of light work that the collector caused.
 *
 * <p>The part of each stall beyond the tolerance adds to a debt, which a hundredth of the passing
 * time pays off. A stall that finds a debt therefore shows that over one request in a hundred has
 * been late since the last, whether stalls take milliseconds or minutes. Pacing lasts no longer
 * than the debt, which it pays off ten times more slowly. If the stalls then come back, so does
 * pacing.
 */
final class Stalls {
  /** The share of the time in which light work may be late: what a 99th percentile leaves out. */
  static final double LATE_SHARE = 0.01;

  /** Trials of doing without pacing may make light work late for this share of the time. */
  private static final double TRIAL_LATE_SHARE = LATE_SHARE / 10;

  /** A smaller debt is not worth any throughput, even if stalls repeat. */
  private static final double MIN_DEBT_SECONDS = 0.1;

  /** The longest stall is forgotten after ten minutes. */
  private static final double MAX_DEBT_SECONDS = 600 * LATE_SHARE;

  /** Delays are one stall, unless this much time and allocation lie between their ends. */
  private static final double APART_SECONDS = 0.25;

  private static final double APART_HEAPS = 0.05;

  /** The collector may report its trouble this long after the delay that it caused. */
  private static final double REPORT_SECONDS = 1;

  private final Timer sinceShortage = new Timer();
  private final Timer sinceSuspect = new Timer();
  private final Timer sinceCounted = new Timer();

  /** The longest recent delay that the collector has not been blamed for yet. */
  private double suspectSeconds;

  private double debtSeconds;
  private double longestSeconds;
  private double secondLongestSeconds;
  private boolean repeated;
  private boolean confirmed;
  private long allocatedAtCounted;
  private double bytesPerSecond;

  /**
   * Returns the length of the stall that has just become known, or 0.
   *
   * @param shortage whether the heap has run out or the collector has reported trouble
   */
  double detect(HeapReading heap, Demand demand, boolean shortage) {
    long now = heap.nowNanos;
    sinceShortage.restartIf(shortage, now);
    double delaySeconds = demand.delayNanos / 1e9;
    if (delaySeconds > suspectSeconds || sinceSuspect.seconds(now) > REPORT_SECONDS) {
      suspectSeconds = delaySeconds;
      sinceSuspect.restart(now);
    }
    if (sinceShortage.seconds(now) > sinceSuspect.seconds(now) + suspectSeconds) {
      return 0;
    }
    double stallSeconds = suspectSeconds;
    suspectSeconds = 0;
    return stallSeconds;
  }

  /** Takes a stall beyond the tolerance while nobody waited, and the bytes allocated so far. */
  void add(double stallSeconds, double toleranceSeconds, HeapReading heap, long allocatedBytes) {
    boolean first = debtSeconds == 0;
    debtSeconds = Math.min(MAX_DEBT_SECONDS, debtSeconds + stallSeconds - toleranceSeconds);
    secondLongestSeconds = Math.max(secondLongestSeconds, Math.min(longestSeconds, stallSeconds));
    longestSeconds = Math.max(longestSeconds, stallSeconds);
    double apartSeconds = sinceCounted.seconds(heap.nowNanos);
    long apartBytes = allocatedBytes - allocatedAtCounted;
    if (first || (apartSeconds >= APART_SECONDS && apartBytes >= APART_HEAPS * heap.maxBytes)) {
      repeated = !first;
      bytesPerSecond = first ? 0 : apartBytes / apartSeconds;
      allocatedAtCounted = allocatedBytes;
      sinceCounted.restart(heap.nowNanos);
    }
  }

  /** Takes time that has passed, and whether the rate was paced in it. */
  void payOff(double seconds, boolean paced) {
    debtSeconds -= (paced ? TRIAL_LATE_SHARE : LATE_SHARE) * seconds;
    if (debtSeconds <= 0) {
      forget();
    }
  }

  /** Takes word that the collector has failed, so that the delays are more than ordinary pauses. */
  void confirm() {
    confirmed = true;
  }

  boolean areConfirmed() {
    return confirmed;
  }

  void forget() {
    debtSeconds = 0;
    longestSeconds = 0;
    secondLongestSeconds = 0;
    repeated = false;
    confirmed = false;
  }

  boolean areForgotten() {
    return debtSeconds == 0;
  }

  boolean areEvidence() {
    return confirmed && repeated && debtSeconds > MIN_DEBT_SECONDS;
  }

  /** Returns the longest delay that has occurred more than once. */
  double usualSeconds() {
    return secondLongestSeconds;
  }

  /** Returns the rate of allocation from one stall to the next: the throughput without pacing. */
  double unpacedBytesPerSecond() {
    return bytesPerSecond;
  }
}
