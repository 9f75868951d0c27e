package dev.allocpacer.policy;

import dev.allocpacer.gc.HeapReading;

/**
 * Tells when pacing can end. On a nearly full heap the headroom alone can keep a modest allocator
 * waiting, so waiting counts as needed only if the bytes withheld would not have fitted.
 */
final class Need {
  /** Pacing outlasts its cause by this long, or by a few cycles, so as not to flap. */
  private static final double LINGER_SECONDS = 3;

  private static final double LINGER_CYCLES = 4;

  /** This many cycles in a row that had room for what was withheld end pacing. */
  private static final int NEEDLESS_CYCLES = 2;

  /** If trouble follows that within this time, it is not tried again for as long. */
  private static final long REGRET_NANOS = 600_000_000_000L;

  private long neededNanos;
  private long lastNanos;
  private long cycles;
  private double withheldBytes;
  private double leastFreeBytes;
  private int needlessCycles;
  private boolean gambled;
  private boolean regretted;
  private long gambledNanos;

  static boolean lingered(long nanos, Room room) {
    return nanos / 1e9 > Math.max(LINGER_SECONDS, LINGER_CYCLES * room.cycleSeconds);
  }

  /** Takes a tick while pacing is on or about to be, and returns whether it is still needed. */
  boolean update(HeapReading heap, Demand demand, Room room, Reason cause) {
    long nowNanos = heap.nowNanos;
    gambled &= nowNanos - gambledNanos < REGRET_NANOS;
    regretted = gambled && (regretted || cause == Reason.TROUBLE);
    if (demand.waiting) {
      withheldBytes += demand.heavyBytesPerSecond * (nowNanos - lastNanos) / 1e9;
    }
    lastNanos = nowNanos;
    leastFreeBytes = Math.min(leastFreeBytes, room.surelyFreeBytes);
    if (cause != Reason.NONE || demand.queueing) {
      leastFreeBytes = 0;
    }
    if (cause != Reason.NONE || demand.waiting || demand.queueing) {
      neededNanos = nowNanos;
    }
    if (heap.oldCycles != cycles) {
      cycles = heap.oldCycles;
      boolean needless = withheldBytes > 0 && withheldBytes < leastFreeBytes;
      needlessCycles = needless ? needlessCycles + 1 : 0;
      withheldBytes = 0;
      leastFreeBytes = Double.POSITIVE_INFINITY;
    }
    if (needlessCycles >= NEEDLESS_CYCLES && !regretted) {
      needlessCycles = 0;
      gambled = true;
      gambledNanos = nowNanos;
      return false;
    }
    return !lingered(nowNanos - neededNanos, room);
  }
}
