package dev.allocpacer.it.workload;

/** The settings that {@link NoisyNeighbour} and {@link HardCases} share. */
final class Traffic {
  /** One batch operation in this many replaces a cache entry, which feeds the old generation. */
  static final int CHURN = Integer.getInteger("churn", 8);

  static final int REQUESTS_PER_SECOND = Integer.getInteger("rate", 1000);
  static final int ENTRIES_PER_REQUEST = 8;

  private Traffic() {}
}
