package dev.allocpacer.it.workload;

import java.util.Locale;

/** The awkward ways in which {@link HardCases} can allocate. */
public enum HardCase {
  /** Hogs allocate only inside JDK code. The property jdkCall (0 to 6) picks a single call. */
  JDK_ONLY(2, 300),
  /** Many hogs, each held to hogMbPerS. */
  CROWD(200, 200),
  /** Every batch task runs on a fresh platform thread. */
  CHURN_THREADS(3, 200),
  /** Every batch task and every request runs on a fresh virtual thread. Needs Java 21. */
  VIRTUAL(2, 200),
  /** Hogs do half of their allocation under a lock that every request takes too. */
  LOCK(2, 200),
  /** Hogs allocate arrays of 4 to 16 MB. */
  HUMONGOUS(2, 200),
  /** Hogs alternate, all together, one second flat out with one second idle. */
  BURSTS(2, 200),
  /** Hogs and requests allocate direct buffers. Run with -XX:MaxDirectMemorySize=128m. */
  DIRECT(2, 200),
  /** Hogs keep one entry in leakEvery. Ends at the first OutOfMemoryError; has no warm-up. */
  LEAK(2, 200),
  /** The heap is 85% live, and the collector copes with the one hog, held to hogMbPerS. */
  FULL_BUT_FINE(1, 544);

  final int hogs;
  final int liveMb;

  HardCase(int hogs, int liveMb) {
    this.hogs = Integer.getInteger("hogs", hogs);
    this.liveMb = Integer.getInteger("liveMb", liveMb);
  }

  /** Returns the name on the command line, such as {@code jdk-only}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
