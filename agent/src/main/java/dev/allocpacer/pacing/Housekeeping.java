package dev.allocpacer.pacing;

import java.util.concurrent.atomic.AtomicLong;

/** The recurring work that allocates, and so has no place in the controller. */
final class Housekeeping {
  private static final long SECOND = 1_000_000_000;

  /** With thousands of threads, the census is spaced out to take a thousandth of the time. */
  private static final int CENSUS_COST_FACTOR = 1000;

  private static final long SLOWEST_CENSUS_NANOS = 10 * SECOND;

  /** Likewise the lock watch, to a two-hundredth. */
  private static final int WATCH_COST_FACTOR = 200;

  /** How often to look for blocked threads: when a waiter is known to hold a lock, and if not. */
  private static final long CLOSE_WATCH_NANOS = 2_000_000;

  private static final long LOOSE_WATCH_NANOS = 50_000_000;

  /** Censuses without a tick between them. Counting these, a pause of the JVM counts only once. */
  private static final int HUNG_CENSUSES = 10;

  private final Board board;
  private final Census census;
  private final LockWatch locks;
  private final Journal journal;
  private final AtomicLong ticks;
  private long censusDueNanos = System.nanoTime();
  private long ticksSeen;
  private int censusesWithoutTick;

  Housekeeping(Board board, Census census, LockWatch locks, Journal journal, AtomicLong ticks) {
    this.board = board;
    this.census = census;
    this.locks = locks;
    this.journal = journal;
    this.ticks = ticks;
  }

  /** Does what is due, and returns how long to sleep. */
  long step() {
    journal.drain();
    long startNanos = System.nanoTime();
    if (startNanos - censusDueNanos >= 0) {
      long cpuNanos = JvmThreads.cpuNanos();
      census.take();
      long spacing = (JvmThreads.cpuNanos() - cpuNanos) * CENSUS_COST_FACTOR;
      censusDueNanos = startNanos + Math.max(SECOND, Math.min(SLOWEST_CENSUS_NANOS, spacing));
      censusesWithoutTick = ticks.get() == ticksSeen ? censusesWithoutTick + 1 : 0;
      ticksSeen = ticks.get();
      board.waitedOfLate = false;
    }
    if (board.waiters.get() > 0) {
      long cpuNanos = JvmThreads.cpuNanos();
      locks.releaseBlockers();
      long cost = JvmThreads.cpuNanos() - cpuNanos;
      return board.waitersUnderLock.get() > 0
          ? Math.max(CLOSE_WATCH_NANOS, cost * WATCH_COST_FACTOR / 10)
          : Math.max(LOOSE_WATCH_NANOS, Math.min(SECOND, cost * WATCH_COST_FACTOR));
    }
    return board.waitedOfLate ? LOOSE_WATCH_NANOS : Math.min(SECOND, censusDueNanos - startNanos);
  }

  boolean controllerHangs() {
    return censusesWithoutTick >= HUNG_CENSUSES;
  }
}
