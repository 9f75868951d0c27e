package dev.allocpacer.leak;

import org.jspecify.annotations.Nullable;

/**
 * Tells whether the live data is rising, on any scale of time from seconds to weeks.
 *
 * <p>Every reading includes some garbage, so a low reading proves more than a high one. For each
 * percent of the heap this class therefore keeps the last time at which the data was at or below
 * it. Those times are the course of the data with every burst and all garbage left out. Only what a
 * collection of the whole heap has left counts as reached.
 *
 * <p>The controller adds the readings, and one other thread asks. Adding allocates nothing.
 */
public final class LiveTrend {
  /** While the data is below this percentage, its growth endangers nothing. */
  private static final int MIN_LEVEL = 50;

  /** A smaller rise, in percent of the heap, is within what floating garbage does. */
  private static final int MIN_RISE = 10;

  /** So many collections must each have left more than the one before. */
  private static final int MIN_COLLECTIONS = 5;

  /** A shorter rise is a burst. */
  private static final long MIN_MILLIS = 1500;

  /** The upper half of a rise must last twice as long as any burst so far, counted up to this. */
  private static final long MAX_BURST_MILLIS = 3_600_000;

  /** Data that rose by this many percent in one reading was loaded, and is no part of a rise. */
  private static final int JUMP = 20;

  /** Data is level if it takes this many times as long over a step as it did over the last ones. */
  private static final int LEVEL_FACTOR = 3;

  /** A collector counts as being behind for this long after its last trouble. */
  private static final long BEHIND_MILLIS = 3000;

  private final long[] leftMillis = new long[101];
  private final long[] collectionsWhenLeft = new long[101];
  private long collections;
  private long collectedMillis;
  private int latest;
  private int reached;
  private int peak;
  private long longestBurstMillis;
  private long troubles;
  private long behindUntilMillis;

  /**
   * Takes one reading.
   *
   * @param keptShare the share of the heap that is in use outside heavy tasks, old garbage
   *     included; 0 if unknown
   * @param collected whether a collection of the whole heap has just ended
   */
  public synchronized void add(long atMillis, double keptShare, boolean collected) {
    if (keptShare <= 0) {
      return;
    }
    int level = (int) Math.min(100, keptShare * 100);
    collections += collected ? 1 : 0;
    collectedMillis = collected ? atMillis : collectedMillis;
    latest = level;
    reached = collected ? level : Math.min(reached, level);
    if (peak >= MIN_LEVEL && reached <= peak - MIN_RISE) {
      // The burst is timed a little above its foot, which may be lower than any earlier reading.
      long burstMillis = atMillis - leftMillis[reached + (peak - reached) / 4];
      longestBurstMillis = Math.min(MAX_BURST_MILLIS, Math.max(longestBurstMillis, burstMillis));
      peak = reached;
    }
    peak = Math.max(peak, reached);
    for (int above = level; above <= 100; above++) {
      leftMillis[above] = atMillis;
      collectionsWhenLeft[above] = collections;
    }
  }

  /** Takes the running count of stalled cycles and the like. */
  public synchronized void noteTroubles(long atMillis, long count) {
    behindUntilMillis = count > troubles ? atMillis + BEHIND_MILLIS : behindUntilMillis;
    troubles = count;
  }

  public synchronized boolean isCollectorBehind(long nowMillis) {
    return nowMillis < behindUntilMillis;
  }

  /** Returns how many collections of the whole heap have ended. */
  public synchronized long collections() {
    return collections;
  }

  /**
   * Tells whether the data is high and has just risen, so that a fast leak may be about to show.
   */
  public synchronized boolean isMoving(long nowMillis) {
    return latest >= MIN_LEVEL && nowMillis - leftMillis[latest - MIN_RISE] < 4 * MIN_MILLIS;
  }

  /** Returns the rise that goes on now and began after the given time, or null. */
  public @Nullable Rise rise(long nowMillis, long afterMillis, long maxHeapBytes) {
    long sinceMillis;
    long reachedMillis;
    long wholeCollections;
    int from;
    int to;
    // The result is allocated outside the lock, which the controller must never find held for long.
    synchronized (this) {
      to = reached;
      from = to < MIN_LEVEL ? -1 : startOfRise(nowMillis, afterMillis);
      if (from < 0) {
        return null;
      }
      sinceMillis = leftMillis[from];
      wholeCollections = collections - collectionsWhenLeft[from];
      reachedMillis = leftMillis[to - 1];
    }
    double percentBytes = maxHeapBytes / 100.0;
    double bytesPerSecond = (to - 1 - from) * percentBytes * 1e3 / (reachedMillis - sinceMillis);
    return new Rise(
        sinceMillis,
        (long) ((to - from) * percentBytes),
        (long) (to * percentBytes),
        bytesPerSecond,
        wholeCollections);
  }

  /** Returns for how long the data must stand still to count as level, judged by its last steps. */
  private long levelMillis() {
    long longestMillis = 0;
    int steps = 0;
    for (int level = reached - 1; level > 0 && (steps < 2 || level > reached - MIN_RISE); level--) {
      long millis = leftMillis[level] - leftMillis[level - 1];
      steps += millis > 0 ? 1 : 0;
      longestMillis = Math.max(longestMillis, millis);
    }
    long riseMillis = leftMillis[reached - 1] - leftMillis[reached - MIN_RISE];
    return Math.max(MIN_MILLIS, Math.max(riseMillis, LEVEL_FACTOR * longestMillis));
  }

  /** Returns the level from which the data has risen, or -1. */
  private int startOfRise(long nowMillis, long afterMillis) {
    int from = reached - MIN_RISE;
    long reachedMillis = leftMillis[reached - 1];
    if (leftMillis[from] <= afterMillis) {
      return -1;
    }
    long levelMillis = levelMillis();
    while (from > 0
        && leftMillis[from - 1] > afterMillis
        && (from < JUMP || leftMillis[from - 1] > leftMillis[from - JUMP])
        && leftMillis[from] - leftMillis[from - 1] < levelMillis) {
      from--;
    }
    int higher = 1;

    for (int level = from; level < reached - 1; level++) {
      higher += leftMillis[level + 1] > leftMillis[level] ? 1 : 0;
    }
    boolean lasting =
        reachedMillis - leftMillis[from] >= MIN_MILLIS
            && reachedMillis - leftMillis[(from + reached) / 2] >= 2 * longestBurstMillis;
    // Collections of the whole heap may be far apart. Since the last one, the readings must do.
    boolean goesOn =
        collectedMillis - reachedMillis < 2 * levelMillis
            && nowMillis - leftMillis[latest - 1] < 2 * levelMillis;
    return higher >= MIN_COLLECTIONS && lasting && goesOn ? from : -1;
  }
}
