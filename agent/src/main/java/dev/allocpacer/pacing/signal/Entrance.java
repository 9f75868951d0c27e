package dev.allocpacer.pacing.signal;

/**
 * Where heavy tasks announce themselves to the controller. While there is plainly room they go on
 * at once, so that nobody waits for an answer on a healthy heap.
 */
public final class Entrance {
  private static final int OPEN_BYTES = 0;
  private static final int ANNOUNCED = 1;

  private final PaddedWords words = new PaddedWords(2);
  private final AbortTally aborts = new AbortTally();
  private final Runnable wakeController;

  // Written by the controller.
  private volatile long usualBytes;
  private volatile boolean watching;
  private volatile long maxArrayBytes = Long.MAX_VALUE;

  public Entrance(Runnable wakeController) {
    this.wakeController = wakeController;
    words.set(OPEN_BYTES, Long.MAX_VALUE);
  }

  /** Returns whether a task that is about to take this much may go on without an answer. */
  public boolean hasRoomFor(long arrayBytes) {
    return words.add(OPEN_BYTES, -Math.max(usualBytes, arrayBytes)) >= 0;
  }

  /** Has the controller look at the tasks now, since one has become heavy, or has ended. */
  public void announce() {
    words.set(ANNOUNCED, 1);
    wakeController.run();
  }

  /** Tells whether heavy tasks are about, so that it is worth following virtual threads' kinds. */
  public boolean isWatched() {
    return watching;
  }

  /** Returns the size beyond which an array cannot fit, even if all tasks end. */
  public long maxArrayBytes() {
    return maxArrayBytes;
  }

  public AbortTally aborts() {
    return aborts;
  }

  public void setMaxArrayBytes(long bytes) {
    if (bytes != maxArrayBytes) {
      maxArrayBytes = bytes;
    }
  }

  public boolean takeWhetherAnnounced() {
    return words.take(ANNOUNCED) != 0;
  }

  /** Takes the room that nobody has claimed, negative if none, and what a new task may need. */
  public void publish(long openBytes, long usualTaskBytes, boolean watched) {
    usualBytes = usualTaskBytes;
    watching = watched;
    words.set(OPEN_BYTES, openBytes);
  }
}
