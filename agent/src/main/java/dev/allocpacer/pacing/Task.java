package dev.allocpacer.pacing;

/**
 * The piece of work that a thread is on. A thread that passes no boundary is one long task. A task
 * is small until it has allocated {@link #SMALL_BYTES}, whatever ran on the thread before it.
 */
final class Task {
  /** More than an ordinary request allocates, and too little to matter to any heap. */
  static final long SMALL_BYTES = 320 << 10;

  /** The rate is taken over about this long. */
  private static final long WINDOW_NANOS = 1_000_000_000;

  /** Where a task stands in the queue of heavy tasks. */
  enum Turn {
    NOT_ASKED,
    QUEUED,
    ADMITTED
  }

  long bytes;

  /** Those of them that were counted as light while it was small. */
  long lightBytes;

  /** Those at the last look that went by while the sites rested. */
  long uncountedBytes;

  /** Whether an array that it was about to allocate made it large. */
  boolean announcedLarge;

  /** Whether its start was seen, so that it can be expected to end. */
  boolean bounded;

  /** Its key in {@link TaskKinds}. */
  int kind = TaskKinds.UNKNOWN;

  /** Whether a boundary has passed since the last refill. */
  boolean fresh;

  volatile Turn turn = Turn.NOT_ASKED;

  /** What it needs room for before its turn. Guarded by the queue's lock. */
  double expectedBytes;

  /** Changes at each refill, which shows the controller that the task is making use of its turn. */
  volatile int progress;

  private long windowBytes;
  private long windowStartNanos;

  void begin() {
    bytes = 0;
    lightBytes = 0;
    announcedLarge = false;
    bounded = true;
    fresh = true;
    kind = TaskKinds.UNKNOWN;
    turn = Turn.NOT_ASKED;
  }

  void restartRate(long nowNanos) {
    windowBytes = 0;
    windowStartNanos = nowNanos;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  void add(long allocated, long nowNanos) {
    bytes += allocated;
    windowBytes += allocated;
    progress = progress + 1;
    long span = nowNanos - windowStartNanos;
    if (span > WINDOW_NANOS) {
      windowBytes /= 2;
      windowStartNanos += span / 2;
    }
  }

  /** Leaves a wait out of the rate, which is to tell what the thread would do if left alone. */
  void waited(long nanos) {
    windowStartNanos += nanos;
  }

  boolean large() {
    return announcedLarge || bytes > SMALL_BYTES;
  }

  double bytesPerSecond(long nowNanos) {
    return windowBytes * 1e9 / Math.max(1_000, nowNanos - windowStartNanos);
  }
}
