package dev.allocpacer.pacing.admission;

/**
 * Arms the sites for a moment when virtual threads allocate fast. They have no counters, so nothing
 * else would show their heavy tasks. A rate that has shown none is not looked at again.
 */
final class VirtualThreadProbe {
  /** Long enough for a task to become heavy, at any rate that could fill the room in seconds. */
  private static final long PROBE_NANOS = 250_000_000;

  /** A look is due when the rate has risen, or the room has shrunk, by this factor. */
  private static final double CHANGE = 1.25;

  /** A slower rate than a room in this long leaves time to notice the room shrinking. */
  private static final double FILL_SECONDS = 4;

  private boolean begun;
  private long startNanos;
  private double seenBytesPerSecond;
  private double seenRoomBytes;

  void update(long nowNanos, double bytesPerSecond, double roomBytes) {
    boolean faster =
        bytesPerSecond > Math.max(CHANGE * seenBytesPerSecond, roomBytes / FILL_SECONDS);
    boolean fuller = bytesPerSecond > 0 && CHANGE * roomBytes < seenRoomBytes;
    if (faster || fuller) {
      begun = true;
      startNanos = nowNanos;
      seenRoomBytes = roomBytes;
    }
    seenRoomBytes = Math.max(seenRoomBytes, roomBytes);
    // The rate that counts as usual rises only in a probe, and follows a falling one slowly.
    seenBytesPerSecond =
        isOn(nowNanos)
            ? Math.max(seenBytesPerSecond, bytesPerSecond)
            : Math.min(seenBytesPerSecond, (31 * seenBytesPerSecond + bytesPerSecond) / 32);
  }

  boolean isOn(long nowNanos) {
    return begun && nowNanos - startNanos < PROBE_NANOS;
  }
}
