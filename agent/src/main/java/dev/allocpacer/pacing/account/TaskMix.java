package dev.allocpacer.pacing.account;

import dev.allocpacer.pacing.signal.PaddedWords;

/**
 * What the tasks and threads of an account are usually like. Threads update it without a lock: a
 * lost update does not disturb a moving average.
 */
public final class TaskMix {
  /** A task or a thread this far below what is usual here is spared while others can be held. */
  private static final double SPARED_BELOW = 0.2;

  /**
   * More than this, and one of the fast threads that has lacked a processor would pass for slow.
   */
  private static final double MAX_CATCH_UP = 2;

  /** The averages follow about this share of a heap's worth of the account's bytes. */
  private static final double WINDOW_HEAPS = 0.05;

  private static final int TASK_BYTES = 0;
  private static final int THREAD_RATE = 1;
  private static final int WAITING = 2;

  private static final int HELD = 3;

  private final PaddedWords words = new PaddedWords(4);

  /** About the size of the smallest recent task. Each that is much larger doubles it. */
  private volatile long smallestBytes = Long.MAX_VALUE / 4;

  private volatile boolean threadsEnd;
  private volatile boolean smallTaskEnded;

  // Written by the census.
  private volatile int threads;
  private int threadsCounted;

  /** Tells whether a task of this size is among those that the account's bytes come from. */
  public boolean isLarge(long taskBytes) {
    return taskBytes >= SPARED_BELOW * words.get(TASK_BYTES);
  }

  /**
   * Tells whether a thread is one of the slow ones.
   *
   * @param bytesPerSecond with the time that it waits left out
   * @param runningShare the share of its time in which it does not wait
   */
  public boolean isSlow(double bytesPerSecond, double runningShare, long maxHeapBytes) {
    // A thread that keeps to a schedule catches up after each wait, and so seems faster than it is.
    boolean othersWait = words.get(HELD) > 0;
    double share = SPARED_BELOW * Math.min(othersWait ? MAX_CATCH_UP : 1, 1 / runningShare);
    // One that would fill the heap within seconds is not slow, however fast the others are.
    return bytesPerSecond > 0
        && bytesPerSecond < share * Math.min(words.get(THREAD_RATE), maxHeapBytes);
  }

  /** Takes bytes that a task has just allocated, with its size so far and its thread's rate. */
  public void add(long bytes, long taskBytes, double bytesPerSecond, long maxHeapBytes) {
    double weight = Math.min(1, bytes / (WINDOW_HEAPS * maxHeapBytes));
    // While the heavy ones wait, the light ones allocate most. That must not make them the usual.
    boolean held = words.get(HELD) > 0;
    if (!held || isLarge(taskBytes)) {
      blend(TASK_BYTES, (double) Math.min(taskBytes, maxHeapBytes), weight);
    }
    if (bytesPerSecond > 0
        && isLarge(taskBytes)
        && !(held && isSlow(bytesPerSecond, 1, maxHeapBytes))) {
      blend(THREAD_RATE, bytesPerSecond, weight);
    }
  }

  private void blend(int word, double sample, double weight) {
    long mean = words.get(word);
    words.set(word, mean + (long) (weight * (sample - mean)));
  }

  public void taskEnded(long bytes) {
    if (!smallTaskEnded && !isLarge(bytes)) {
      smallTaskEnded = true;
    }
    // Tasks of much the same size only read the shared line.
    long smallest = smallestBytes;
    if (bytes < smallest / 2 || bytes > 2 * smallest) {
      smallestBytes = Math.min(bytes, 2 * smallest + 1);
    }
  }

  boolean takeWhetherSmallTaskEnded() {
    boolean ended = smallTaskEnded;
    if (ended) {
      smallTaskEnded = false;
    }
    return ended;
  }

  /** Takes 1 when any of the account's threads begins to wait, and -1 afterwards. */
  public void addHeld(int step) {
    words.add(HELD, step);
  }

  /** Takes 1 when one of the pool's threads begins to wait in a large task, and -1 afterwards. */
  public void addWaiting(int step) {
    words.add(WAITING, step);
  }

  /** Tells whether waiters take more than half of a pool whose threads small tasks need too. */
  public boolean isCrowdedOut() {
    return !isLarge(smallestBytes) && words.get(WAITING) > Math.max(1, threads / 2);
  }

  public void threadEnded() {
    threadsEnd = true;
  }

  /** Tells whether the pool's threads come and go, so that each can be taken for one task. */
  public boolean threadsEnd() {
    return threadsEnd;
  }

  /** Returns how many platform threads the last census found in the pool. */
  public int threads() {
    return threads;
  }

  public void countThread() {
    threadsCounted++;
  }

  public void endCount() {
    threads = threadsCounted;
    threadsCounted = 0;
  }
}
