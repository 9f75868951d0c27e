package dev.allocpacer.pacing.signal;

/** One item of {@code max-concurrent}. The queue counts its running tasks anew in each pass. */
public final class Bulkhead {
  private final int slots;
  private int taken;
  private long idleNanos;

  Bulkhead(int slots) {
    this.slots = slots;
  }

  public void clear() {
    taken = 0;
    idleNanos = Long.MAX_VALUE;
  }

  /** Counts a running task, which has allocated nothing for this long. */
  public void take(long taskIdleNanos) {
    taken++;
    idleNanos = Math.min(idleNanos, taskIdleNanos);
  }

  /** Tells whether a slot is free, or all the running tasks have stood still for too long. */
  public boolean admits(long maxQueueNanos) {
    return taken < slots || idleNanos > maxQueueNanos;
  }
}
