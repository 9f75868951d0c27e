package dev.allocpacer.pacing.thread;

/** The controller's last looks at one thread's counter. No other thread uses it. */
public final class CounterReadings {
  /** A wait counts when it ends, so it may be longer than the time between two looks. */
  private static final double MIN_RUNNING_SHARE = 0.25;

  private long look = -1;
  private long counter;
  private long bytes = -1;
  private long waitedNanos;
  private boolean wasSlow;

  /**
   * Returns the bytes since the look before this one, as if the thread had not waited, or -1 if
   * that did not include it.
   *
   * @param nanos the time since that look
   */
  public long read(long ofLook, long counterNow, long waitedNanosNow, long nanos) {
    double running =
        Math.max(MIN_RUNNING_SHARE, 1 - (double) (waitedNanosNow - waitedNanos) / nanos);
    bytes = look == ofLook - 1 ? (long) ((counterNow - counter) / running) : -1;
    look = ofLook;
    counter = counterNow;
    waitedNanos = waitedNanosNow;
    return bytes;
  }

  /**
   * Returns those bytes if there were some, under the bound, now and the last time. Otherwise 0.
   */
  public long bytesIfSlowTwice(long ofLook, double boundBytes) {
    boolean slow = look == ofLook && bytes > 0 && bytes < boundBytes;
    long slowBytes = slow && wasSlow ? bytes : 0;
    wasSlow = slow;
    return slowBytes;
  }
}
