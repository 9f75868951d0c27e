package dev.allocpacer.pacing.queue;

import org.jspecify.annotations.Nullable;

/** Watches whether the queue moves, and widens it while it does not. */
final class Widening {
  /** How many waiters go on whatever their kind. */
  private int passes;

  /** Whether those may use the whole room, since the pause is unlike any of the task's own. */
  private boolean wholeRoom;

  /** Whether all may use four fifths of it. */
  private boolean widest;

  private long movedNanos;

  // Of the tasks that others wait for, in the latest pass.
  private boolean blocked;
  private boolean stuck;
  private long idleNanos;
  private boolean anyReady;

  int passes() {
    return passes;
  }

  boolean givesWholeRoom() {
    return wholeRoom;
  }

  boolean isWidest() {
    return widest;
  }

  boolean isBlocked() {
    return blocked;
  }

  void narrow(long nowNanos) {
    passes = 0;
    wholeRoom = false;
    widest = false;
    movedNanos = nowNanos;
  }

  void beginPass() {
    blocked = true;
    stuck = true;
    anyReady = false;
    idleNanos = Long.MAX_VALUE;
  }

  /** Takes a running task that the held ones wait for. */
  void awaited(Progress progress) {
    blocked &= progress.isBlocked();
    stuck &= progress.isStuck();
    idleNanos = Math.min(idleNanos, progress.idleNanos());
  }

  void held(Progress progress) {
    anyReady |= !progress.isBlocked();
  }

  void endPass(@Nullable Claim oldestWaiter, int tasks, long maxQueueNanos, long nowNanos) {
    if (oldestWaiter == null) {
      movedNanos = nowNanos;
      return;
    }
    if (idleNanos < nowNanos - movedNanos) {
      movedNanos = nowNanos - idleNanos;
    }
    // A held task that is blocked elsewhere would not move if it were let go.
    if (!blocked || !anyReady) {
      return;
    }
    widest |= stuck && wholeRoom;
    wholeRoom |= stuck;
    passes = Math.min(passes + 1, tasks + 1);
    if (nowNanos - movedNanos > maxQueueNanos) {
      oldestWaiter.markOverdue();
      movedNanos = nowNanos;
    }
  }
}
