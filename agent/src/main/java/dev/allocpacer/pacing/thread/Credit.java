package dev.allocpacer.pacing.thread;

import dev.allocpacer.hook.AllocPacerHook;

/**
 * A thread's credit: bytes paid for in advance, like a TLAB. The sites count down an estimate, and
 * each refill settles the difference by the JVM's own counter. Only its thread touches it.
 */
public final class Credit {
  /** Keeps refills, at about 0.2 microseconds each, far below a hundredth of the time. */
  public static final long MIN_BYTES = 16 << 10;

  /** Bounds how far one thread runs past a refusal. */
  public static final long MAX_BYTES = 16 * MIN_BYTES;

  /** A virtual thread has no counter: it is charged each time that a countdown of this runs out. */
  private static final long VIRTUAL_BYTES = 2 * MIN_BYTES;

  /** Credit lasts about one of the controller's shortest ticks at the thread's rate. */
  private static final double SECONDS = 0.002;

  /**
   * Sites may see only one byte in this many. Objects that C2 eliminates make it fewer than one.
   */
  private static final double MAX_RATIO = 256;

  private static final double MIN_RATIO = 1 / 8.0;

  private final long threadId;
  private int epoch = -1;
  private long counter;
  private long countdownSet;
  private double ratio = 1;

  /** The size of the allocation that caused the last refill, which follows it. */
  private long announcedBytes;

  /** Bytes paid for and not yet known to be used. */
  private long prepaidBytes;

  Credit(long threadId) {
    this.threadId = threadId;
  }

  /** Tells whether the thread has refilled since the sites were last armed. */
  public boolean isFrom(int currentEpoch) {
    return epoch == currentEpoch;
  }

  /**
   * Returns the bytes allocated since the last call.
   *
   * @param counterNow the thread's bytes by the JVM's counter, or -1 where there is none
   * @param siteBytes what the site has counted down but not yet allocated
   * @param pendingBytes how much of that it will really get
   */
  public long settle(long counterNow, long siteBytes, long pendingBytes, int currentEpoch) {
    boolean fresh = epoch != currentEpoch;
    long countdown = AllocPacerHook.countdown(threadId);
    long estimated = (fresh ? VIRTUAL_BYTES : countdownSet) - countdown - siteBytes;
    long used;
    if (counterNow < 0) {
      // A countdown that others began is charged only to the thread on which it runs out.
      used = fresh && countdown >= 0 ? 0 : Math.max(0, estimated) + (fresh ? 0 : announcedBytes);
    } else {
      used = Math.max(0, counterNow - counter);
      if (fresh) {
        // A new thread's counter is all recent. An old thread's is the baseline.
        used = Math.min(used, MAX_BYTES);
      } else if (estimated > countdownSet / 2) {
        double sample = Math.max(0, used - announcedBytes) / (estimated + 1.0);
        ratio = Math.max(MIN_RATIO, Math.min(MAX_RATIO, (ratio + sample) / 2));
      }
      counter = counterNow;
    }
    prepaidBytes = fresh ? 0 : prepaidBytes;
    epoch = currentEpoch;
    announcedBytes = pendingBytes;
    countdownSet = countdown;
    return used;
  }

  /** Returns the credit for a thread that allocates at this rate. */
  public static long sizeFor(double bytesPerSecond, boolean virtual) {
    return virtual
        ? VIRTUAL_BYTES
        : Math.max(MIN_BYTES, Math.min(MAX_BYTES, (long) (bytesPerSecond * SECONDS)));
  }

  /** Takes the bytes used and those wanted in advance, and returns what is due for both. */
  public long prepay(long usedBytes, long aheadBytes) {
    long dueBytes = usedBytes - prepaidBytes + aheadBytes;
    prepaidBytes = aheadBytes;
    return dueBytes;
  }

  /** Lets the thread allocate about this much before its next refill. */
  public void extend(long bytes) {
    countdownSet = (long) (bytes / ratio);
    AllocPacerHook.setCountdown(threadId, countdownSet);
  }

  /** Takes back what the agent's own allocations have counted down. */
  public void restoreCountdown() {
    AllocPacerHook.setCountdown(threadId, countdownSet);
  }
}
