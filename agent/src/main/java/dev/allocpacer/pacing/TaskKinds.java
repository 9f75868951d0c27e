package dev.allocpacer.pacing;

/**
 * Which kinds of task are always heavy. Such a task can wait for its turn before its first line,
 * where it holds no connection and no lock. Nor has it made the container of its result, which
 * would be promoted during the wait and then keep all that is put in it from dying young.
 *
 * <p>Threads update the table without a lock. A lost update only moves a wait by a few lines.
 */
final class TaskKinds {
  static final int UNKNOWN = 0;

  private static final int SLOTS = 256;

  /** A kind is trusted after this many heavy tasks in a row. */
  private static final int TRUSTED = 2;

  /** One that has had a light task, which must not queue, needs this many more. */
  private static final int WARY = 32;

  private static final double WEIGHT = 0.25;

  /** Only heavy tasks claim a slot, so no number of light kinds crowds them out. */
  private final int[] keys = new int[SLOTS];

  private final int[] streaks = new int[SLOTS];
  private final double[] meanBytes = new double[SLOTS];

  /** A kind is an account with a request's route, or else with the class of the work. */
  static int keyOf(Account account, Object work) {
    String path = RequestPaths.of(work);
    int what = path != null ? routeOf(path) : System.identityHashCode(work.getClass());
    int key = (31 * account.name.hashCode() + what) * 0x9e3779b9;
    return key == UNKNOWN ? 1 : key;
  }

  /** Hashes a path, with every segment that has a digit in it taken as the same identifier. */
  static int routeOf(String path) {
    int route = 0;
    int segment = 0;
    boolean identifier = false;
    for (int i = 0; i <= path.length(); i++) {
      char c = i < path.length() ? path.charAt(i) : '/';
      if (c == '/') {
        route = 8191 * route + (identifier ? 1 : segment);
        segment = 0;
        identifier = false;
      } else {
        segment = 31 * segment + c;
        identifier |= c >= '0' && c <= '9';
      }
    }
    return route;
  }

  /** Returns the usual size of a kind that has always been heavy of late, and 0 for any other. */
  double sureBytes(int key) {
    int slot = slotOf(key);
    return keys[slot] == key && streaks[slot] >= TRUSTED ? meanBytes[slot] : 0;
  }

  void ended(int key, long bytes, boolean heavy) {
    if (key == UNKNOWN) {
      return;
    }
    int slot = slotOf(key);
    if (keys[slot] != key) {
      if (heavy) {
        streaks[slot] = 1;
        meanBytes[slot] = bytes;
        keys[slot] = key;
      }
    } else if (heavy) {
      streaks[slot] = Math.min(TRUSTED, streaks[slot] + 1);
      meanBytes[slot] += WEIGHT * (bytes - meanBytes[slot]);
    } else if (streaks[slot] != -WARY) {
      streaks[slot] = -WARY;
    }
  }

  private static int slotOf(int key) {
    return key >>> (Integer.SIZE - Integer.numberOfTrailingZeros(SLOTS));
  }
}
