package dev.allocpacer.agent;

/**
 * Decides when the {@link HeapReserve} is held. An application that lives on in a nearly full heap
 * collects more often for every megabyte that it lacks, so it borrows the reserve. If its room then
 * runs low, it may be leaking, and the reserve is taken back while that is still possible.
 */
final class ReserveRule {
  /** The room is the most that was free in this long, since garbage hides it at other times. */
  private static final long WINDOW_NANOS = 10_000_000_000L;

  /** In a room of this many reserves, one more saves under 5 % of the collections. */
  private static final int AMPLE_RESERVES = 20;

  /** Below this many, a leak could use up the room before the reserve has been taken back. */
  private static final int MIN_RESERVES = 6;

  private final long reserveBytes;
  private final long roomyBytes;
  private long windowNanos;
  private long mostFreeBytes;
  private long roomBytes = Long.MAX_VALUE;

  /** The room when the reserve was lent, or 0 if it is not. */
  private long lentAtBytes;

  ReserveRule(long reserveBytes, long maxBytes, long nowNanos) {
    this.reserveBytes = reserveBytes;
    roomyBytes = maxBytes / 4;
    windowNanos = nowNanos;
  }

  /** Takes a reading of the heap, and returns whether the reserve should be held from now on. */
  boolean holds(boolean held, long freeBytes, long nowNanos) {
    boolean staysTight = measure(freeBytes, nowNanos);
    if (held) {
      lentAtBytes = staysTight ? roomBytes : 0;
      return !staysTight;
    }
    if (lentAtBytes == 0) {
      return freeBytes > roomyBytes;
    }
    return freeBytes > 2 * lentAtBytes
        || (roomBytes < MIN_RESERVES * reserveBytes && freeBytes > reserveBytes);
  }

  /** Returns whether a window has ended in which the room was small, but had hardly shrunk. */
  private boolean measure(long freeBytes, long nowNanos) {
    mostFreeBytes = Math.max(mostFreeBytes, freeBytes);
    if (nowNanos - windowNanos < WINDOW_NANOS) {
      return false;
    }
    long beforeBytes = roomBytes;
    roomBytes = mostFreeBytes;
    mostFreeBytes = 0;
    windowNanos = nowNanos;
    return roomBytes < Math.min(roomyBytes, AMPLE_RESERVES * reserveBytes)
        && roomBytes > beforeBytes - reserveBytes
        && roomBytes > MIN_RESERVES * reserveBytes;
  }
}
