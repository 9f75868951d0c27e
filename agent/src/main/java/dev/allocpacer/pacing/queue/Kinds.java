package dev.allocpacer.pacing.queue;

import org.jspecify.annotations.Nullable;

/**
 * The bounded table of kinds, by key. Only a kind that has had a heavy task gets a record, so no
 * number of light kinds crowds the heavy ones out. Light tasks use it without a lock.
 */
public final class Kinds {
  private static final int SLOTS = 1024;

  /** A kind may be in any of this many slots, so that two do not evict each other. */
  private static final int WAYS = 4;

  private final @Nullable Kind[] records = new Kind[SLOTS + WAYS];

  /** The keys of the latest kinds without a record, and the counts of their light runs. */
  private final int[] lightKeys = new int[SLOTS];

  private final int[] lightRuns = new int[SLOTS];

  /** Tells whether next to all tasks of the kind are heavy. */
  public boolean isHeavy(int key) {
    Kind kind = find(key);
    return kind != null && kind.isHeavy();
  }

  /** Returns the share of its bytes that a task was seen to keep, or 0 if that is unknown. */
  public double knownSurvival(int key) {
    Kind kind = find(key);
    return kind == null || kind.evidenceBytes() == 0 ? 0 : kind.survival();
  }

  /** Takes a heavy task that was never listed, because it ran between two ticks. */
  public void countHeavyRun(int key) {
    of(key).countHeavyRun();
  }

  public void countLightRun(int key) {
    countLightRuns(key, 1);
  }

  /** Takes a kind whose next task may be light whatever the last ones were, as a connection's. */
  public void markMixed(int key) {
    countLightRuns(key, Kind.MAX_RUNS);
  }

  private void countLightRuns(int key, int runs) {
    Kind kind = find(key);
    int home = homeOf(key);
    if (kind != null) {
      kind.countLightRuns(runs);
    } else if (lightKeys[home] != key) {
      lightKeys[home] = key;
      lightRuns[home] = runs;
    } else if (lightRuns[home] < Kind.MAX_RUNS) {
      lightRuns[home] = Math.min(Kind.MAX_RUNS, lightRuns[home] + runs);
    }
  }

  /** Returns the record, which is made if need be in place of the least used one. */
  Kind of(int key) {
    Kind known = find(key);
    int home = homeOf(key);
    return known != null
        ? known
        : insert(new Kind(key, lightKeys[home] == key ? lightRuns[home] : 0));
  }

  private synchronized Kind insert(Kind fresh) {
    Kind known = find(fresh.key());
    if (known != null) {
      return known;
    }
    int home = homeOf(fresh.key());
    int slot = home;
    for (int way = home + 1; way < home + WAYS; way++) {
      slot = uses(way) < uses(slot) ? way : slot;
    }
    records[slot] = fresh;
    return fresh;
  }

  private int uses(int slot) {
    Kind kind = records[slot];
    return kind == null ? -1 : kind.heavyRuns();
  }

  private @Nullable Kind find(int key) {
    for (int slot = homeOf(key); slot < homeOf(key) + WAYS; slot++) {
      Kind kind = records[slot];
      if (kind != null && kind.key() == key) {
        return kind;
      }
    }
    return null;
  }

  private static int homeOf(int key) {
    return key >>> (Integer.SIZE - Integer.numberOfTrailingZeros(SLOTS));
  }
}
