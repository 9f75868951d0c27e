package dev.allocpacer.gc.steering;

/**
 * The two manageable flags of G1's periodic collections. G1 collects when none has run for the
 * interval, no marking is under way, and the load average is not above the threshold. Either flag
 * is off at 0, its default.
 */
interface PeriodicFlags {
  /** Tells whether the user has said nothing about periodic collections. Allocates. */
  boolean areUnused();

  /** Does the slow part of the first use, after which setting a flag needs no heap. */
  void prepare();

  /** Allocates. */
  long intervalMillis();

  void setIntervalMillis(long millis);

  void setLoadThreshold(double load);

  /** Returns the load average as G1 reads it; negative where the system has none. */
  double loadAverage();
}
