package dev.allocpacer.pacing.thread;

/** The controller's last looks at one thread's counter. No other thread uses it. */
public final class CounterReadings {
  private long look = -1;
  private long counter;
  private long bytes = -1;
  private boolean wasSlow;

  /** Returns the bytes since the look before this one, or -1 if that did not include the thread. */
  public long read(long ofLook, long counterNow) {
    bytes = look == ofLook - 1 ? counterNow - counter : -1;
    look = ofLook;
    counter = counterNow;
    return bytes;
  }

  /** Returns those bytes if they are under the bound, and were the last time too. Otherwise 0. */
  public long bytesIfSlowTwice(long ofLook, double boundBytes) {
    boolean slow = look == ofLook && bytes >= 0 && bytes < boundBytes;
    long slowBytes = slow && wasSlow ? bytes : 0;
    wasSlow = slow;
    return slowBytes;
  }
}
