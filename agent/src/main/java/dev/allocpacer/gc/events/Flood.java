package dev.allocpacer.gc.events;

/**
 * Tells whether one bean's collections come too fast to listen to. The JVM takes a third of a
 * millisecond or more for each notification, so 130 a second cost a busy application a tenth of its
 * speed.
 */
final class Flood {
  private static final double MAX_PER_SECOND = 40;

  /** A rate is judged over this many collections, or the time that they may take. */
  private static final int COLLECTIONS = 100;

  private long sinceNanos;
  private long sinceCount = -1;
  private boolean on;

  /** Takes the bean's count, and returns whether the answer of {@link #isOn} has changed. */
  boolean update(long count, long nowNanos) {
    double allowed = MAX_PER_SECOND * (nowNanos - sinceNanos) / 1e9;
    boolean was = on;
    if (sinceCount < 0 || Math.max(allowed, (double) (count - sinceCount)) >= COLLECTIONS) {
      on = sinceCount >= 0 && count - sinceCount > allowed;
      sinceCount = count;
      sinceNanos = nowNanos;
    }
    return on != was;
  }

  boolean isOn() {
    return on;
  }
}
