package dev.allocpacer.gc.sensor;

/**
 * Guesses at what use of the old generation G1 starts a marking. G1 adapts that threshold and tells
 * nobody, so the guess starts from the flag and is corrected whenever it proves wrong.
 */
final class MarkingThreshold {
  /** A tenth of what one thread marks in a second: a marking that takes longer is not running. */
  private static final double MIN_MARKED_BYTES_PER_SECOND = 50e6;

  /** However small the heap, a marking may wait this long for a processor. */
  private static final double MIN_MARKING_SECONDS = 2;

  /** A share of the committed heap. */
  private double threshold;

  /** The old generation's share of the committed heap after each of the last two collections. */
  private double lastShare;

  private double earlierShare;

  MarkingThreshold(long percent) {
    threshold = percent / 100.0;
  }

  /** G1 decides at the end of one collection, and starts the marking with the next. */
  boolean isReached() {
    return lastShare >= threshold;
  }

  void collected(long oldBytes, long committedBytes) {
    earlierShare = lastShare;
    lastShare = (double) oldBytes / Math.max(1, committedBytes);
  }

  /** Takes a remark that no guess had announced. */
  void missedMarking() {
    threshold = Math.min(threshold, earlierShare);
  }

  /** Returns true, and raises the guess, if a marking would have reached its remark by now. */
  boolean provesWrong(double markingSeconds, long oldBytes) {
    if (markingSeconds < MIN_MARKING_SECONDS + oldBytes / MIN_MARKED_BYTES_PER_SECOND) {
      return false;
    }
    threshold = (Math.max(threshold, lastShare) + 1) / 2;
    return true;
  }
}
