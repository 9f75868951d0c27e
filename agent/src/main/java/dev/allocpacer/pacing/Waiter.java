package dev.allocpacer.pacing;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Makes a thread wait out its debt, where that is safe, and never for longer than max-delay. */
final class Waiter {
  private static final long MILLI = 1_000_000;

  /** Sleeps lengthen with the crowd, so that all waiters together wake this often at most. */
  private static final long NANOS_PER_WAITER = 250_000;

  private static final long LONGEST_SLEEP_NANOS = 25 * MILLI;

  private final Board board;
  private final Gates gates;
  private final WaitLedger ledger;
  private final PacerEvents events;
  private final Runnable wakeLockWatch;
  private final Safety safety;
  private volatile @Nullable WaitListener listener;

  Waiter(Board board, Gates gates, WaitLedger ledger, PacerEvents events, Runnable wakeLockWatch) {
    this.board = board;
    safety = new Safety(board);
    this.gates = gates;
    this.ledger = ledger;
    this.events = events;
    this.wakeLockWatch = wakeLockWatch;
  }

  void listen(@Nullable WaitListener next) {
    listener = next;
  }

  void warmUp() {
    safety.warmUp();
  }

  /** Waits if the thread must and may, and otherwise leaves the debt for a later allocation. */
  void settle(ThreadState state, Identity identity, long nowNanos) {
    Cause cause = identity.exempt ? null : gates.blocking(state, nowNanos);
    if (cause == null) {
      state.safety.paidUp();
      return;
    }
    OpenScope scope = state.scope;
    if (scope != null && scope.noWait) {
      giveUpTurn(state);
      return;
    }
    if (!identity.rules.enforced) {
      observe(state, identity, cause, nowNanos);
    } else if (state.thread.isInterrupted()) {
      ledger.deferred();
    } else {
      waitIfSafe(state, identity, cause, nowNanos);
    }
    gates.payTax(state.debt, true);
  }

  private void observe(ThreadState state, Identity identity, Cause cause, long nowNanos) {
    Debt debt = state.debt;
    long nanos = Math.min(identity.rules.maxDelayNanos, gates.expectedNanos(debt, cause, nowNanos));
    if (nanos > 0 && !(debt.shadowed && nowNanos - debt.shadowedUntilNanos < 0)) {
      ledger.wouldWait(identity.account, cause, nanos);
      debt.shadowed = true;
      debt.shadowedUntilNanos = nowNanos + nanos;
    }
  }

  private void waitIfSafe(ThreadState state, Identity identity, Cause cause, long nowNanos) {
    // Half of a pool that also serves small tasks stays free for them. A limit is the user's wish.
    Account pool = identity.pool;
    boolean takesPoolThread =
        (cause == Cause.TURN || (cause != Cause.LIMIT && state.task.large()))
            && state.task.bounded
            && !state.virtual;
    int counted = takesPoolThread ? 1 : 0;
    int waiting = pool.tasksWaiting.addAndGet(counted);
    try {
      if (takesPoolThread
          && pool.tasks.servesSmallTasks()
          && waiting > Math.max(1, pool.threads / 2)) {
        giveUpTurn(state);
        ledger.deferred();
        return;
      }
      Safety.Place place = safety.of(state, cause, nowNanos);
      if (place == Safety.Place.UNSAFE) {
        ledger.deferred();
      } else {
        await(state, identity, cause, place == Safety.Place.UNDER_LOCK);
      }
    } finally {
      pool.tasksWaiting.addAndGet(-counted);
    }
  }

  private void await(ThreadState state, Identity identity, Cause cause, boolean underLock) {
    WaitListener told = listener;
    Object token = told == null ? null : told.began();
    long startNanos = System.nanoTime();
    Lane lane = cause == Cause.HEAP || cause == Cause.GC_OVERHEAD ? state.debt.lane : null;
    AtomicInteger queue =
        lane != null ? lane.waiters : cause == Cause.HEAP ? board.taxWaiters : null;
    count(state, queue, underLock, 1);
    try {
      sleep(state, identity.rules, cause, startNanos, underLock);
    } finally {
      count(state, queue, underLock, -1);
      // Parking may have used up a permit that was meant for the application.
      LockSupport.unpark(state.thread);
    }
    long nanos = System.nanoTime() - startNanos;
    state.task.waited(nanos);
    state.waitedNanos += nanos;
    OpenScope.addWait(state.scope, nanos);
    ledger.waited(identity.account, cause, nanos);
    events.waited(nanos);
    if (told != null && token != null) {
      told.ended(token, identity.account.name, cause.label);
    }
  }

  private void count(ThreadState state, @Nullable AtomicInteger queue, boolean locked, int step) {
    state.released = false;
    state.waiting = step > 0;
    board.waiters.addAndGet(step);
    if (queue != null) {
      queue.addAndGet(step);
    }
    boolean firstUnderLock = locked && board.waitersUnderLock.addAndGet(step) == step;
    if (firstUnderLock || !board.waitedOfLate) {
      board.waitedOfLate = true;
      wakeLockWatch.run();
    }
  }

  private void sleep(
      ThreadState state, Rules rules, Cause first, long startNanos, boolean underLock) {
    long backOffNanos = MILLI;
    long nowNanos = startNanos;
    Cause cause = first;
    while (cause != null && !state.thread.isInterrupted()) {
      long leftNanos = rules.maxDelayNanos - (nowNanos - startNanos);
      if (state.released || (underLock && state.locks.anyWanted())) {
        state.safety.deferring = false;
        return;
      }
      if (leftNanos <= 0) {
        if (cause == Cause.LIMIT) {
          // The very next allocation waits again, or a low limit could not hold.
          state.credit.extend(state.id, 0);
        }
        return;
      }
      long nanos;
      if (underLock) {
        nanos = MILLI;
      } else if (cause == Cause.LIMIT) {
        nanos = Math.min(4 * LONGEST_SLEEP_NANOS, state.debt.limitedUntilNanos - nowNanos);
      } else if (rules.taxed && cause == Cause.HEAP) {
        nanos = backOffNanos;
        backOffNanos *= 2;
      } else {
        nanos = Math.min(LONGEST_SLEEP_NANOS, MILLI + board.waiters.get() * NANOS_PER_WAITER);
      }
      nowNanos = park(state, cause, nowNanos + Math.max(MILLI, Math.min(nanos, leftNanos)));
      cause = gates.blocking(state, nowNanos);
    }
  }

  /** Parks until the time, through the spare permit that the last wait left. */
  private static long park(ThreadState state, Cause cause, long untilNanos) {
    long nowNanos = System.nanoTime();
    while (untilNanos - nowNanos > 0 && !state.released && !state.thread.isInterrupted()) {
      LockSupport.parkNanos(cause, untilNanos - nowNanos);
      nowNanos = System.nanoTime();
    }
    return nowNanos;
  }

  /** Lets a task go ahead without a turn. */
  private static void giveUpTurn(ThreadState state) {
    if (state.task.turn == Task.Turn.QUEUED) {
      state.task.turn = Task.Turn.ADMITTED;
    }
  }
}
