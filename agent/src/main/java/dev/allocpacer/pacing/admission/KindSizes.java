package dev.allocpacer.pacing.admission;

import dev.allocpacer.gc.Collector;
import java.util.Arrays;

/** What the heavy tasks of each kind have needed. The kinds that were seen last are remembered. */
final class KindSizes {
  private static final int KINDS = 64;

  private final int[] keys = new int[KINDS];
  private final long[] usedAt = new long[KINDS];
  private final double[] survival = new double[KINDS];

  /** The share of what survives young collections that a whole one finds alive as well. */
  private final double[] lasting = new double[KINDS];

  // A task's peak: what collections had found alive, and the bytes that none had looked at.
  private final double[] survivedBytes = new double[KINDS];
  private final double[] unjudgedBytes = new double[KINDS];

  private final double[] allocatedBytes = new double[KINDS];
  private final long[] runningNanos = new long[KINDS];
  private final double[] inFlightBytes = new double[KINDS];
  private final long[] collectionsSeen = new long[KINDS];
  private final boolean[] seenInCollection = new boolean[KINDS];
  private final boolean concurrent;
  private long uses;

  KindSizes(Collector collector) {
    concurrent = collector.isConcurrent();
  }

  /** Returns the share of its bytes that stay alive: all of them, until collections have shown. */
  double survival(int kind) {
    int slot = find(kind);
    // The first concurrent cycle may compact older data too, which hides what the tasks hold.
    return slot < 0 || (concurrent && isGuessed(kind)) ? 1 : survival[slot];
  }

  /** Tells whether that is little more than a guess. One collection alone is often ambiguous. */
  boolean isGuessed(int kind) {
    int slot = find(kind);
    return slot < 0 || collectionsSeen[slot] < 2;
  }

  /** Returns what one of its tasks holds at most, or 0 until one has ended. */
  double peakBytes(int kind) {
    int slot = find(kind);
    return slot < 0 ? 0 : peakAt(slot);
  }

  /** What was a guess when the task ended is put right as soon as the kind's survival is known. */
  private double peakAt(int slot) {
    return survivedBytes[slot] + survival[slot] * unjudgedBytes[slot];
  }

  /**
   * Returns how much of a task's estimate to set aside, from a quarter to all of it. A task that
   * works through pages has each one promoted, and so seems to grow until a whole collection has
   * looked.
   */
  double trust(int kind) {
    int slot = find(kind);
    return slot < 0 ? 1 : Math.max(0.25, Math.min(1, 2 * lasting[slot]));
  }

  /**
   * Takes the share of what was expected that a whole collection found, and how much that counts.
   */
  void lasted(int kind, double share, double weight) {
    int slot = claim(kind);
    lasting[slot] += weight * (Math.min(1, share) - lasting[slot]);
  }

  /** Returns what one of its tasks allocates in all, or 0 until one has ended. */
  double allocatedBytes(int kind) {
    int slot = find(kind);
    return slot < 0 ? 0 : allocatedBytes[slot];
  }

  /**
   * Returns how long one of its tasks runs, waits in the queue left out, or 0 until one has ended.
   */
  long runningNanos(int kind) {
    int slot = find(kind);
    return slot < 0 ? 0 : runningNanos[slot];
  }

  /** Forgets what was in flight at the last tick. */
  void beginTick() {
    Arrays.fill(inFlightBytes, 0);
  }

  /** Takes what a task may need, and returns the most that any of its kind has so far this tick. */
  double mostNeededInFlight(int kind, double bytes) {
    int slot = claim(kind);
    inFlightBytes[slot] = Math.max(inFlightBytes[slot], bytes);
    return inFlightBytes[slot];
  }

  double largestPeakBytes() {
    double largest = 0;
    for (int slot = 0; slot < KINDS; slot++) {
      largest = Math.max(largest, peakAt(slot));
    }
    return largest;
  }

  /**
   * Takes what a collection has shown of some bytes of one task, and how much that counts, from 0
   * to 1. A few bytes count for little beside a whole task: they may be the one page that it holds.
   */
  void survived(int kind, double bytes, double share, double weight) {
    int slot = claim(kind);
    double part = isGuessed(kind) ? 1 : bytes / (2 * bytes + allocatedBytes[slot]);
    survival[slot] += weight * part * (share - survival[slot]);
    seenInCollection[slot] = true;
  }

  void endCollection() {
    for (int slot = 0; slot < KINDS; slot++) {
      collectionsSeen[slot] += seenInCollection[slot] ? 1 : 0;
      seenInCollection[slot] = false;
    }
  }

  /** A larger or longer task is believed at once, and any other by half. */
  void ended(int kind, double survived, double unjudged, double allocated, long nanos) {
    int slot = claim(kind);

    double weight = survived + survival[slot] * unjudged >= peakAt(slot) ? 1 : 0.5;
    survivedBytes[slot] += weight * (survived - survivedBytes[slot]);
    unjudgedBytes[slot] += weight * (unjudged - unjudgedBytes[slot]);
    runningNanos[slot] = Math.max(nanos, (runningNanos[slot] + nanos) / 2);
    allocatedBytes[slot] =
        allocatedBytes[slot] == 0 ? allocated : (allocatedBytes[slot] + allocated) / 2;
  }

  private int find(int kind) {
    for (int slot = 0; slot < KINDS; slot++) {
      if (keys[slot] == kind && usedAt[slot] > 0) {
        return slot;
      }
    }
    return -1;
  }

  private int claim(int kind) {
    int slot = find(kind);
    if (slot < 0) {
      slot = 0;
      for (int other = 1; other < KINDS; other++) {
        slot = usedAt[other] < usedAt[slot] ? other : slot;
      }
      keys[slot] = kind;
      survival[slot] = 1;
      collectionsSeen[slot] = 0;
      lasting[slot] = 1;
      survivedBytes[slot] = 0;
      unjudgedBytes[slot] = 0;
      allocatedBytes[slot] = 0;
      runningNanos[slot] = 0;
    }
    usedAt[slot] = ++uses;
    return slot;
  }
}
