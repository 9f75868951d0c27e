package dev.allocpacer.watch;

/**
 * Limits how often one kind of line is logged: once when its condition begins, and after a gap that
 * doubles with each line, from a minute to an hour.
 */
final class Repeats {
  private static final long FIRST_GAP_MILLIS = 60_000;
  private static final long MAX_GAP_MILLIS = 3_600_000;

  private long gapMillis = FIRST_GAP_MILLIS;
  private long dueMillis;

  boolean allows(long nowMillis) {
    return nowMillis >= dueMillis;
  }

  void logged(long nowMillis) {
    if (nowMillis - dueMillis > MAX_GAP_MILLIS) {
      gapMillis = FIRST_GAP_MILLIS;
    }
    dueMillis = nowMillis + gapMillis;
    gapMillis = Math.min(MAX_GAP_MILLIS, 2 * gapMillis);
  }
}
