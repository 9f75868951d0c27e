package dev.allocpacer.gc.steering;

/**
 * Turns G1's periodic collections on and off within milliseconds. G1 takes up to a second to notice
 * an interval that was 0, so on stand-by the interval is left short, and a load threshold that any
 * busy machine exceeds keeps the collections off. Its owner serialises all calls.
 */
final class PeriodicSwitch {
  /** Also the least time that the application gets between two requested pauses. */
  static final long INTERVAL_MILLIS = 5;

  private static final double CLOSING_THRESHOLD = 1e-7;

  /** From here the load average needs the better part of a minute to decay to a reading of 0. */
  private static final double MIN_LOAD = 0.02;

  private final PeriodicFlags flags;
  private boolean intervalSet;
  private boolean thresholdSet;
  private boolean usable;

  PeriodicSwitch(PeriodicFlags flags) {
    this.flags = flags;
    usable = flags.areUnused();
  }

  /** False for good once the user has been seen to set one of the flags. */
  boolean isUsable() {
    return usable;
  }

  boolean isOn() {
    return intervalSet && !thresholdSet;
  }

  boolean holdsFlags() {
    return intervalSet || thresholdSet;
  }

  /**
   * False on an idle machine, in sandboxes whose load average is always 0, and on Windows, which
   * has none. From Java 26, G1 ignores the threshold there and would collect without a rest.
   */
  boolean canStandBy() {
    return flags.loadAverage() >= MIN_LOAD;
  }

  void turnOn() {
    if (claim()) {
      setThreshold(false);
      setInterval(true);
    }
  }

  void standBy() {
    if (!canStandBy()) {
      release();
    } else if (claim()) {
      setThreshold(true);
      setInterval(true);
    }
  }

  /** The interval goes first, or G1 would collect between the two changes. */
  void release() {
    if (intervalSet) {
      try {
        noticeUser();
      } catch (OutOfMemoryError | InternalError heapIsFull) {
        // Leaving our interval behind would be worse than overwriting the user's.
      }
    }
    setInterval(false);
    setThreshold(false);
  }

  /** Gives way if somebody else has changed the interval while we held it. Allocates. */
  void noticeUser() {
    if (intervalSet && flags.intervalMillis() != INTERVAL_MILLIS) {
      usable = false;
      intervalSet = false;
      setThreshold(false);
    }
  }

  private boolean claim() {
    usable = usable && (holdsFlags() || flags.areUnused());
    return usable;
  }

  private void setInterval(boolean set) {
    if (set != intervalSet) {
      flags.setIntervalMillis(set ? INTERVAL_MILLIS : 0);
      intervalSet = set;
    }
  }

  private void setThreshold(boolean set) {
    if (set != thresholdSet) {
      flags.setLoadThreshold(set ? CLOSING_THRESHOLD : 0);
      thresholdSet = set;
    }
  }
}
