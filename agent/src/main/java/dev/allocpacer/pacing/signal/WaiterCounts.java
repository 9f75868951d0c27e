package dev.allocpacer.pacing.signal;

/** How many threads wait. The waiters write it. */
public final class WaiterCounts {
  private static final int ALL = 0;
  private static final int FOR_HEAP = 1;
  private static final int UNDER_LOCK = 2;

  private final PaddedWords words = new PaddedWords(3);
  private final Runnable wakeLockWatch;

  /** Set by a waiter and cleared by the lock watch, which sleeps until it is set again. */
  private volatile boolean watched;

  public WaiterCounts(Runnable wakeLockWatch) {
    this.wakeLockWatch = wakeLockWatch;
  }

  /** Takes 1 when a wait begins and -1 when it ends. */
  public void add(int step, boolean forHeap, boolean underLock) {
    words.add(ALL, step);
    words.add(FOR_HEAP, forHeap ? step : 0);
    boolean firstUnderLock = underLock && words.add(UNDER_LOCK, step) == step;
    if (firstUnderLock || !watched) {
      watched = true;
      wakeLockWatch.run();
    }
  }

  public int all() {
    return (int) words.get(ALL);
  }

  /** Returns those who wait for the allowed rate or the tax. */
  public int forHeap() {
    return (int) words.get(FOR_HEAP);
  }

  /** Returns those who are known to hold a lock. */
  public int underLock() {
    return (int) words.get(UNDER_LOCK);
  }

  /** Returns whether a thread has waited since the last call. If not, the next wakes the watch. */
  public boolean takeWhetherAnyWaited() {
    boolean any = watched;
    watched = false;
    return any;
  }
}
