package dev.allocpacer.gc;

/**
 * One look at the heap, the same for every collector. The controller reuses one instance, so that a
 * tick allocates nothing. Counts and pause times are running totals.
 */
public final class HeapReading {
  public long nowNanos;
  public long maxBytes;
  public long usedBytes;

  /** What the collector keeps for itself, and so refuses to the application. */
  public long reserveBytes;

  /** The unit in which the collector hands out memory: a page or region. */
  public long granuleBytes;

  public GcPhase phase = GcPhase.IDLE;

  /** Concurrent cycles that have ended, of either generation. */
  public long cycles;

  /** Collections of the young generation that have ended, mixed ones included. */
  public long youngCollections;

  /** Those among them that took old regions too. */
  public long mixedCollections;

  /** Cycles or full collections that have looked at the whole heap. */
  public long oldCycles;

  /** Whether such a cycle is under way. */
  public boolean oldCycleRunning;

  /** Whether G1 has ended a marking and may still have mixed collections to run. */
  public boolean mixedPending;

  /** Stop-the-world collections of the whole heap, where a bean counts them apart. */
  public long fullCollections;

  public long pauseMillis;
  public long youngPauseMillis;

  /** G1's remark and cleanup pauses. */
  public long remarkMillis;

  public long cleanupMillis;

  /** The generations as of the last collection's end; 0 where there are none. */
  public long oldUsedBytes;

  public long oldMaxBytes;
  public long survivorBytes;

  /** What eden held when a pause last emptied it; 0 where that is not told. */
  public long collectedEdenBytes;

  /**
   * The regions that G1 has given to humongous arrays since the last collection, where it tells.
   */
  public long largeArrayBytes;

  public void copyFrom(HeapReading other) {
    nowNanos = other.nowNanos;
    maxBytes = other.maxBytes;
    usedBytes = other.usedBytes;
    reserveBytes = other.reserveBytes;
    granuleBytes = other.granuleBytes;
    phase = other.phase;
    cycles = other.cycles;
    youngCollections = other.youngCollections;
    mixedCollections = other.mixedCollections;
    oldCycles = other.oldCycles;
    oldCycleRunning = other.oldCycleRunning;
    mixedPending = other.mixedPending;
    fullCollections = other.fullCollections;
    pauseMillis = other.pauseMillis;
    youngPauseMillis = other.youngPauseMillis;
    remarkMillis = other.remarkMillis;
    cleanupMillis = other.cleanupMillis;
    oldUsedBytes = other.oldUsedBytes;
    oldMaxBytes = other.oldMaxBytes;
    survivorBytes = other.survivorBytes;
    collectedEdenBytes = other.collectedEdenBytes;
    largeArrayBytes = other.largeArrayBytes;
  }

  public long freeBytes() {
    return Math.max(0, maxBytes - usedBytes - reserveBytes);
  }

  /** Returns what has been allocated in the young generation since the last collection. */
  public long edenBytes() {
    return Math.max(0, usedBytes - oldUsedBytes - survivorBytes - largeArrayBytes);
  }

  /** Returns the collections of any kind that have ended. */
  public long collections() {
    return Math.max(cycles, youngCollections + oldCycles);
  }
}
