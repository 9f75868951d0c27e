package dev.allocpacer.pacing;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;

/**
 * Lets armed sites skip their count while no budget can run out before the next tick. Counting
 * halves the speed of a loop that does little but allocate, and nothing is lost without it: the
 * next refill reads the JVM's counter. Only the controller calls this.
 */
final class Rests {
  /** Sites count for one tick after a rest this long, which keeps the rates of all lanes known. */
  static final long LONGEST_NANOS = 20_000_000;

  /** The controller's shortest tick, and how late it may be when all processors are busy. */
  private static final double LATE_SECONDS = 0.012;

  /** Where threads wait, the collector holds them back and not the counting. */
  private static final long CALM_NANOS = 50_000_000;

  /** Virtual threads have no counter, so there is no rest for this long after one was seen. */
  private static final long UNCOUNTED_NANOS = 10_000_000_000L;

  /** Below this rate, counting costs less than the ticks that rests need. */
  private static final double LEAST_BYTES_PER_SECOND = 100e6;

  private final Board board;
  private final boolean possible;
  private long changedNanos;
  private long busyNanos = System.nanoTime();
  private long uncountedNanos = busyNanos - UNCOUNTED_NANOS;
  private long tickNanos = busyNanos;
  private long estimatedBytes;

  /** How fast the sites counted when they last did. Objects that C2 eliminates show only here. */
  private double estimatedBytesPerSecond;

  private boolean resting;
  private boolean restedLastTick;

  /** Takes whether the hook knows how to rest. */
  Rests(Board board, boolean possible) {
    this.board = board;
    this.possible = possible;
  }

  /** Tells whether what refills have counted since the last tick was also allocated since. */
  boolean countsAreCurrent() {
    return !resting && !restedLastTick;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the controller writes the marks.
  void tick(long nowNanos, double bytesPerSecond, Demand demand, Allowance allowance) {
    if (!board.armed || demand.waiting || demand.queueing || demand.tasksRunning > 0) {
      busyNanos = nowNanos;
    }
    if (board.uncountedRefilled) {
      board.uncountedRefilled = false;
      uncountedNanos = nowNanos;
    }
    measureCounting(nowNanos);
    restedLastTick = resting;
    boolean safe =
        isSafe(nowNanos, Math.max(bytesPerSecond, demand.heavyBytesPerSecond), allowance);
    boolean rest = safe && !(resting && nowNanos - changedNanos >= LONGEST_NANOS);
    if (rest != resting && !board.stopped) {
      resting = rest;
      changedNanos = nowNanos;
      board.restMarks = board.restMarks + 1;
      if (rest) {
        board.rested = true;
        AllocPacerHook.rest(Credit.MOST_BYTES);
      } else {
        AllocPacerHook.arm(board.armed);
      }
    }
    if (safe) {
      long leftNanos = resting ? LONGEST_NANOS - (nowNanos - changedNanos) : 0;
      allowance.tickSeconds = Math.min(allowance.tickSeconds, leftNanos / 1e9);
    }
  }

  private void measureCounting(long nowNanos) {
    long total = board.estimatedBytes;
    if (!resting) {
      estimatedBytesPerSecond = (total - estimatedBytes) * 1e9 / Math.max(1, nowNanos - tickNanos);
    }
    estimatedBytes = total;
    tickNanos = nowNanos;
  }

  private boolean isSafe(long nowNanos, double bytesPerSecond, Allowance allowance) {
    // A thread under a limit may wake at any moment, and its burst must stay within the limit's.
    double burst =
        Math.max(2 * bytesPerSecond, Demand.SUDDEN_BYTES_PER_SECOND)
            * (LONGEST_NANOS / 1e9 + LATE_SECONDS);
    return possible
        && !board.rules.taxed
        && Math.max(bytesPerSecond, estimatedBytesPerSecond) > LEAST_BYTES_PER_SECOND
        && nowNanos - busyNanos > CALM_NANOS
        && nowNanos - uncountedNanos >= UNCOUNTED_NANOS
        && allowance.slackBytes > bytesPerSecond * LATE_SECONDS
        && board.rules.savedBytes(nowNanos) > burst;
  }
}
