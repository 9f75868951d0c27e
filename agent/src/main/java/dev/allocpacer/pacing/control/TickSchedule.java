package dev.allocpacer.pacing.control;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.State;
import org.jspecify.annotations.Nullable;

/**
 * When the controller ticks, and at which ticks it decides anew. In an idle JVM the policy runs
 * interpreted and on cold caches, and would be most of what the agent costs.
 */
final class TickSchedule {
  private static final long MIN_NANOS = 2_000_000;
  private static final long ARMED_NANOS = 20_000_000;
  private static final long MAX_NANOS = 100_000_000;

  /** The fastest that one processor might suddenly allocate. */
  private static final double SUDDEN_BYTES_PER_SECOND = 2e9;

  /** ZGC's use moves in pages of 2 MB, so this long without a change is under 1 MB/s. */
  private static final long IDLE_NANOS = 2_000_000_000;

  private final double suddenBytesPerSecond;
  private long changedNanos;
  private long decidedNanos;
  private long usedBytes;
  private long collections;
  private long troubles;
  private @Nullable Rules rules;

  TickSchedule(int processors) {
    suddenBytesPerSecond = SUDDEN_BYTES_PER_SECOND * processors;
  }

  /** Tells whether anything has changed, or the gauges and the timeline are due to be refreshed. */
  @SuppressWarnings("ReferenceEquality") // A change replaces the rules.
  boolean needsDecision(HeapReading heap, long troublesNow, Rules rulesNow) {
    if (heap.usedBytes != usedBytes
        || heap.collections() != collections
        || heap.phase != GcPhase.IDLE
        || troublesNow != troubles
        || rulesNow != rules) {
      changedNanos = heap.nowNanos;
      usedBytes = heap.usedBytes;
      collections = heap.collections();
      troubles = troublesNow;
      rules = rulesNow;
    } else if (heap.nowNanos - decidedNanos
        < (isIdle(heap.nowNanos) ? IDLE_NANOS : IDLE_NANOS / 4)) {
      return false;
    }
    decidedNanos = heap.nowNanos;
    return true;
  }

  /** Takes the room that could run out first, and returns how long to sleep. */
  long sleepNanos(long nowNanos, Allowance allowance, double roomBytes) {
    if (allowance.shortTicks) {
      return MIN_NANOS;
    }
    if (!allowance.armed && (isIdle(nowNanos) || allowance.reason.state() == State.STOOD_DOWN)) {
      return MAX_NANOS;
    }
    // At most half of the room can go unseen between two ticks, unless the heap stood still.
    long nanos = (long) (1e9 * roomBytes / (2 * suddenBytesPerSecond));
    long minNanos = nowNanos - changedNanos > MAX_NANOS ? MAX_NANOS / 2 : MIN_NANOS;
    if (allowance.measuring && !allowance.armed) {
      // A heap that stays nearly full and is only watched needs the processors more than we do.
      minNanos = Math.max(minNanos, ARMED_NANOS);
    }
    return Math.min(
        allowance.armed || allowance.measuring ? ARMED_NANOS : MAX_NANOS,
        Math.max(minNanos, nanos));
  }

  private boolean isIdle(long nowNanos) {
    return nowNanos - changedNanos >= IDLE_NANOS;
  }
}
