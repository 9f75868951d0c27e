package dev.allocpacer.pacing.signal;

/** What refills tell the controller. A lost update only makes it learn a tick later. */
public final class RefillStats {
  private static final int LARGEST_ARRAY = 0;
  private static final int LAST_THREAD = 1;
  private static final int OTHER_THREAD = 2;
  private static final int VIRTUAL_BYTES = 3;

  private static final int LARGE_ARRAYS = 4;
  private static final int EVENT_LOOPS = 5;

  private static final long LARGE_ARRAY_BYTES = 1 << 20;

  private final PaddedWords words = new PaddedWords(6);

  public void refilled(long threadId, long arrayBytes) {
    if (arrayBytes > words.get(LARGEST_ARRAY)) {
      words.set(LARGEST_ARRAY, arrayBytes);
    }
    if (arrayBytes >= LARGE_ARRAY_BYTES) {
      words.add(LARGE_ARRAYS, arrayBytes);
    }
    // One sign of a second thread is enough for a tick, so most refills only read.
    if (words.get(OTHER_THREAD) == 0 && words.get(LAST_THREAD) != threadId) {
      words.set(OTHER_THREAD, words.get(LAST_THREAD));
      words.set(LAST_THREAD, threadId);
    }
  }

  /** Takes what the sites estimate that a virtual thread has allocated. */
  public void estimated(long bytes) {
    words.add(VIRTUAL_BYTES, bytes);
  }

  /** Takes the bytes of an event loop that would have had to wait for them. */
  public void allocatedOnEventLoop(long bytes) {
    words.add(EVENT_LOOPS, bytes);
  }

  // Each of these returns what has happened since its last call.

  public long takeLargestArrayBytes() {
    return words.take(LARGEST_ARRAY);
  }

  public boolean takeWhetherAnotherThreadRefilled() {
    return words.take(OTHER_THREAD) != 0;
  }

  public long takeLargeArrayBytes() {
    return words.take(LARGE_ARRAYS);
  }

  public long takeEventLoopBytes() {
    return words.take(EVENT_LOOPS);
  }

  public long takeEstimatedBytes() {
    return words.take(VIRTUAL_BYTES);
  }
}
