package dev.allocpacer.budget;

/** Makes every allowance expire when the controller stops renewing it. */
public final class Lease {
  /** Several of the controller's slowest ticks. */
  private static final long TERM_NANOS = 400_000_000;

  /**
   * After a long collector's pause a thread may run before the controller does. So an old lease is
   * only suspect at first, and the controller has this long to show that it lives.
   */
  private static final long GRACE_NANOS = 100_000_000;

  private static final long NOT_SUSPECT = 0;

  private final Words words;
  private final int heartbeat;
  private final int suspectSince;

  Lease(Words words, int heartbeat, int suspectSince) {
    this.words = words;
    this.heartbeat = heartbeat;
    this.suspectSince = suspectSince;
  }

  public void renew(long nowNanos) {
    words.set(heartbeat, nowNanos);
    words.set(suspectSince, NOT_SUSPECT);
  }

  public boolean holds(long nowNanos) {
    if (nowNanos - words.get(heartbeat) < TERM_NANOS) {
      return true;
    }
    words.compareAndSet(suspectSince, NOT_SUSPECT, nowNanos | 1);
    long since = words.get(suspectSince);
    return since == NOT_SUSPECT || nowNanos - since < GRACE_NANOS;
  }
}
