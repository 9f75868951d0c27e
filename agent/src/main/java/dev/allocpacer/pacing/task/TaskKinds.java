package dev.allocpacer.pacing.task;

import org.jspecify.annotations.Nullable;

/**
 * Which kinds of task are always heavy. Such a task can queue before its first line, where it holds
 * no connection and no lock. Nor has it made the container of its result, which would be promoted
 * during the wait and then keep all that is put in it from dying young.
 *
 * <p>Threads update the tables without a lock. A lost update only moves a wait by a few lines.
 */
public final class TaskKinds {
  public static final int UNKNOWN = 0;

  private static final int SLOTS = 1024;

  /** A kind may be in any of this many slots, so that two do not evict each other. */
  private static final int WAYS = 4;

  /** A kind is trusted after this many heavy tasks in a row. */
  private static final int TRUSTED = 2;

  /** One that has had a light task, which must not queue, needs this many more. */
  private static final int WARY = 32;

  /** Only heavy tasks claim a slot, so no number of light kinds crowds them out. */
  private final int[] keys = new int[SLOTS + WAYS];

  private final int[] streaks = new int[SLOTS + WAYS];

  /** The kinds of the latest light tasks, for when one of them turns out heavy. */
  private final int[] lightKeys = new int[SLOTS];

  /** A kind is a pool's or a scope's name, with what {@link WorkNames} makes of the work. */
  public static int keyOf(String account, @Nullable Object work) {
    return spread(31 * account.hashCode() + (work == null ? 0 : WorkNames.hashOf(work)));
  }

  /** A route is one kind, or one for each path where the path is given. */
  public static int keyOfRoute(String route, @Nullable String path) {
    return spread(31 * route.hashCode() + (path == null ? 0 : WorkNames.hashOfPath(path)));
  }

  private static int spread(int hash) {
    int key = hash * 0x9e3779b9;
    return key == UNKNOWN ? 1 : key;
  }

  /** Takes a kind of which nothing is known but that its first task is heavy. */
  public void trust(int key) {
    for (int i = 0; i < TRUSTED; i++) {
      noteHeavy(key);
    }
  }

  /**
   * Takes a heavy task that was too large to be a light kind's first run, and so needs no second.
   */
  public void confirm(int key) {
    int slot = find(key);
    if (slot >= 0 && streaks[slot] > 0) {
      streaks[slot] = TRUSTED;
    }
  }

  public boolean isAlwaysHeavy(int key) {
    int slot = find(key);
    return slot >= 0 && streaks[slot] >= TRUSTED;
  }

  public void noteHeavy(int key) {
    int slot = find(key);
    if (slot < 0 && key != UNKNOWN) {
      slot = homeOf(key);
      for (int way = homeOf(key) + 1; way < homeOf(key) + WAYS; way++) {
        slot =
            keys[slot] != UNKNOWN && (keys[way] == UNKNOWN || streaks[way] < streaks[slot])
                ? way
                : slot;
      }
      streaks[slot] = lightKeys[homeOf(key)] == key ? -WARY : 0;
      keys[slot] = key;
    }
    if (slot >= 0 && streaks[slot] < TRUSTED) {
      streaks[slot]++;
    }
  }

  /** Writes only what changes, since every light task on every processor calls it. */
  public void noteLight(int key) {
    if (lightKeys[homeOf(key)] != key) {
      lightKeys[homeOf(key)] = key;
    }
    int slot = find(key);
    if (slot >= 0 && streaks[slot] != -WARY) {
      streaks[slot] = -WARY;
    }
  }

  private int find(int key) {
    for (int slot = homeOf(key); key != UNKNOWN && slot < homeOf(key) + WAYS; slot++) {
      if (keys[slot] == key) {
        return slot;
      }
    }
    return -1;
  }

  private static int homeOf(int key) {
    return key >>> (Integer.SIZE - Integer.numberOfTrailingZeros(SLOTS));
  }
}
