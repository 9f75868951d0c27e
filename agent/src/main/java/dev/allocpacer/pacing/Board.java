package dev.allocpacer.pacing;

import java.util.concurrent.atomic.AtomicInteger;

/** What the controller and the application threads tell each other, beside the budget itself. */
final class Board {
  volatile Rules rules;

  /** Counts the times that the sites were armed. A thread's baseline lasts for one epoch. */
  volatile int epoch;

  volatile boolean armed;

  /** Counts the starts and ends of the sites' rests, and so is odd during one. */
  volatile int restMarks;

  /** Whether there has been a rest in this epoch. */
  volatile boolean rested;

  /**
   * Whether a thread without a counter, such as a virtual one, has refilled since the last tick.
   */
  volatile boolean uncountedRefilled;

  /** Once set, nobody waits again. */
  volatile boolean stopped;

  /** What a wait for a share is reported as. */
  volatile Cause shareCause = Cause.HEAP;

  final AtomicInteger waiters = new AtomicInteger();

  /** Those among them who are known to hold a lock. */
  final AtomicInteger waitersUnderLock = new AtomicInteger();

  /** Those among them who wait for the taxed budget. */
  final AtomicInteger taxWaiters = new AtomicInteger();

  /** Whether a thread has waited since the last census. The lock watch sleeps until one has. */
  volatile boolean waitedOfLate;

  /** The largest allocation since the last tick. Written without a lock. */
  volatile long largestBytes;

  /** The running sum of the sites' estimates, eliminated objects included. Likewise lossy. */
  volatile long estimatedBytes;

  /** The id of the last thread that refilled, and whether that has changed since the last tick. */
  volatile long lastRefiller;

  volatile boolean company;

  Board(Rules rules) {
    this.rules = rules;
  }
}
