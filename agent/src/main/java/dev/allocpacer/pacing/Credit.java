package dev.allocpacer.pacing;

import dev.allocpacer.hook.AllocPacerHook;

/**
 * A thread's credit: bytes paid for in advance, like a TLAB. The sites count down an estimate, and
 * each refill settles the difference by the JVM's own counter.
 */
final class Credit {
  /** Keeps refills, at about 0.2 microseconds each, far below a hundredth of the time. */
  static final long LEAST_BYTES = 16 << 10;

  /** Bounds how far one thread runs past a refusal. */
  static final long MOST_BYTES = 256 << 10;

  /** A virtual thread has no counter: it is charged this much each time a countdown runs out. */
  private static final long VIRTUAL_BYTES = 32 << 10;

  /** Credit lasts about this long at the thread's rate. */
  private static final double SECONDS = 0.002;

  /** The true bytes per estimated byte are kept within these bounds. */
  private static final double LEAST_RATIO = 1 / 8.0;

  private static final double MOST_RATIO = 256;

  private int epoch = -1;
  private long counter;
  private long countdownSet;
  private double ratio = 1;

  /**
   * The board's marks as of the last look, made even so that a rest under way differs from them.
   */
  private int restMarks;

  /** The size of the allocation that caused the last refill, which follows it. */
  private long announcedBytes;

  /** Bytes paid for and not yet known to be used. */
  long prepaidBytes;

  /** Tells whether the thread has refilled since the sites were last armed. */
  boolean isFrom(int currentEpoch) {
    return epoch == currentEpoch;
  }

  /** Tells whether the sites have rested since the last look, so that bytes went by uncounted. */
  boolean spansRest(Board board) {
    return isFrom(board.epoch) ? restMarks != board.restMarks : board.rested;
  }

  /** Returns the bytes allocated since the last look, without making this one. */
  long unsettledBytes(long counterNow) {
    return counterNow - counter;
  }

  /**
   * Returns the bytes allocated since the last call.
   *
   * @param counterNow the JVM's counter, or -1 where there is none
   * @param recentBytes how much of that the thread is known to have allocated of late
   * @param pendingBytes what the site has counted down but not yet allocated
   */
  @SuppressWarnings("NonAtomicVolatileUpdate") // A lost addition only puts off a rest.
  long settle(long threadId, long counterNow, long recentBytes, long pendingBytes, Board board) {
    boolean rested = spansRest(board);
    restMarks = board.restMarks & ~1;
    int currentEpoch = board.epoch;
    boolean fresh = epoch != currentEpoch;
    long estimated =
        (fresh ? VIRTUAL_BYTES : countdownSet) - AllocPacerHook.countdown(threadId) - pendingBytes;
    long used;
    if (counterNow < 0) {
      // A countdown that others began is charged only to the thread on which it runs out.
      boolean inherited = fresh && AllocPacerHook.countdown(threadId) >= 0;
      used = inherited ? 0 : Math.max(0, estimated) + (fresh ? 0 : announcedBytes);
    } else {
      used = counterNow - counter;
      if (fresh) {
        // A new thread's counter is all recent. An old thread's is the baseline.
        used = Math.min(used, Math.max(MOST_BYTES, rested ? recentBytes : 0));
      } else if (estimated > countdownSet / 2 && !rested) {
        double sample = Math.max(0, used - announcedBytes) / (estimated + 1.0);
        ratio = Math.max(LEAST_RATIO, Math.min(MOST_RATIO, (ratio + sample) / 2));
      }
      counter = counterNow;
      board.estimatedBytes += fresh ? 0 : Math.max(0, estimated);
    }
    if (fresh) {
      prepaidBytes = 0;
    }
    epoch = currentEpoch;
    announcedBytes = pendingBytes;
    countdownSet = AllocPacerHook.countdown(threadId);
    return used;
  }

  /** Returns the credit for a thread that allocates at this rate. */
  static long sizeFor(double bytesPerSecond, boolean virtual) {
    return virtual
        ? VIRTUAL_BYTES
        : Math.max(LEAST_BYTES, Math.min(MOST_BYTES, (long) (bytesPerSecond * SECONDS)));
  }

  /** Lets the thread allocate about this much before its next refill. */
  void extend(long threadId, long bytes) {
    countdownSet = (long) (bytes / ratio);
    AllocPacerHook.setCountdown(threadId, countdownSet);
  }
}
