package dev.allocpacer.it.workload;

/** The settings that {@link NoisyNeighbour} and {@link HardCases} share. */
final class Traffic {
  /** One batch operation in this many replaces a cache entry, which feeds the old generation. */
  static final int CHURN = Integer.getInteger("churn", 8);

  static final int REQUESTS_PER_SECOND = Integer.getInteger("rate", 1000);
  static final int ENTRIES_PER_REQUEST = 8;

  /** Whether names give nothing away: all threads then seem to be of one pool. */
  private static final boolean ONE_POOL = Boolean.getBoolean("onePool");

  private Traffic() {}

  static String requestThreadName() {
    return ONE_POOL ? "worker-0" : "request-0";
  }

  static String batchThreadName(int index) {
    return ONE_POOL ? "worker-" + (index + 1) : "batch-" + index;
  }
}
