package dev.allocpacer.pacing.safety;

/** How long one thread has put off a wait because it was unsafe. Only that thread touches it. */
public final class Deferral {
  /** A lock that is held for longer than this encloses the whole job, and cannot be left first. */
  private static final long LOCK_GRACE_NANOS = 250_000_000;

  private int deferrals;
  private boolean underLock;
  private boolean onEventLoop;
  private long sinceNanos;
  private long sinceBytes;

  /** Tells whether a wait has been put off since the thread last waited or owed nothing. */
  public boolean isPending() {
    return deferrals > 0 || underLock;
  }

  /** Notes one more, and returns how many there have been in a row. */
  public int defer() {
    deferrals = Math.min(deferrals + 1, Short.MAX_VALUE);
    return deferrals;
  }

  /** Takes a wait that is made, and whether that is under a lock that could not be left. */
  public void waited(boolean locked) {
    deferrals = 0;
    underLock = locked;
  }

  public void setOnEventLoop(boolean found) {
    onEventLoop = found;
  }

  /** Tells whether the thread was running an event loop when it last should have waited. */
  public boolean isOnEventLoop() {
    return onEventLoop;
  }

  public void reset() {
    waited(false);
  }

  /**
   * Takes a look that found the thread under a lock, and returns whether it should wait there.
   *
   * @param threadBytes all that the thread has allocated
   * @param graceBytes how much it may allocate under the lock first
   */
  public boolean lockOutlastsGrace(long nowNanos, long threadBytes, long graceBytes) {
    if (!underLock) {
      underLock = true;
      sinceNanos = nowNanos;
      sinceBytes = threadBytes;
    }
    return nowNanos - sinceNanos > LOCK_GRACE_NANOS || threadBytes - sinceBytes > graceBytes;
  }

  /** Another thread wants the lock, so it gets its whole grace again. */
  public void restartGrace() {
    underLock = false;
  }
}
