package dev.allocpacer.pacing;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.budget.RateLimit;
import dev.allocpacer.budget.TaxedBudget;
import org.jspecify.annotations.Nullable;

/** Everything that a thread's bytes are charged to, and the test of whether it must wait. */
final class Gates {
  /** Shorter debts to a limit are carried, since no sleep is that short. */
  private static final long LEAST_LIMIT_NANOS = 2_000_000;

  private final Board board;
  private final Budget budget;
  private final DirectBudget direct;

  Gates(Board board, Budget budget, DirectBudget direct) {
    this.board = board;
    this.budget = budget;
    this.direct = direct;
  }

  /**
   * Claims bytes from every budget that applies, or refunds a negative amount.
   *
   * @param uncounted those that went by during a rest, which the heap's budget has seen for itself
   */
  @SuppressWarnings("ReferenceEquality") // A change of options makes new rules.
  void charge(Debt debt, Identity identity, Lane lane, long bytes, long uncounted, long nowNanos) {
    if (debt.rules != identity.rules) {
      debt.rules = identity.rules;
      debt.clear();
    }
    if (debt.shadowed && nowNanos - debt.shadowedUntilNanos < 0) {
      return;
    }
    debt.shadowed = false;
    if (identity.rules.taxed) {
      tax(debt, bytes, identity.exempt);
    }
    if (identity.exempt) {
      return;
    }
    long limitNanos = 0;
    for (RateLimit limit : identity.limits) {
      limitNanos = Math.max(limitNanos, limit.claim(bytes, nowNanos));
    }
    // A thread that pays nothing new keeps its place, and does not queue behind later claims.
    if (bytes > 0) {
      debt.limited = limitNanos >= LEAST_LIMIT_NANOS;
      debt.limitedUntilNanos = nowNanos + limitNanos;
    }
    if (!lane.held) {
      debt.lane = null;
    } else if (bytes > 0) {
      debt.lane = lane;
      debt.ticket = lane.share.claim(Math.max(0, bytes - uncounted));
    } else {
      lane.share.grant(-bytes);
    }
  }

  private void tax(Debt debt, long bytes, boolean force) {
    if (bytes < 0) {
      budget.taxed().refund(-bytes, debt.taxEpoch);
    } else {
      debt.untaxedBytes += bytes;
      payTax(debt, force);
    }
  }

  /** Returns whether the thread's tax is paid. */
  boolean payTax(Debt debt, boolean force) {
    if (debt.untaxedBytes > 0) {
      int epoch = budget.taxed().claim(debt.untaxedBytes, force);
      if (epoch == TaxedBudget.REFUSED) {
        return false;
      }
      debt.taxEpoch = epoch;
      debt.untaxedBytes = 0;
    }
    return true;
  }

  /** Returns what the thread must wait for, or null if it may go on. */
  @SuppressWarnings("ReferenceEquality") // A change of options makes new rules.
  @Nullable Cause blocking(ThreadState state, long nowNanos) {
    Debt debt = state.debt;
    Cause cause = null;
    Lane lane = debt.lane;
    if (debt.limited && debt.limitedUntilNanos - nowNanos > 0) {
      cause = Cause.LIMIT;
    } else if (debt.directBytes > 0 && !direct.admits(debt.directBytes)) {
      cause = Cause.DIRECT_MEMORY;
    } else if (state.task.turn == Task.Turn.QUEUED) {
      cause = Cause.TURN;
    } else if (lane != null && lane.held && lane.share.shortfall(debt.ticket) > 0) {
      cause = board.shareCause;
    } else if (!payTax(debt, false)) {
      cause = Cause.HEAP;
    }
    return cause != null
            && !board.stopped
            && debt.rules == board.rules
            && budget.lease().holds(nowNanos)
        ? cause
        : null;
  }

  /** Returns how long the wait would be if nothing changed meanwhile. */
  long expectedNanos(Debt debt, Cause cause, long nowNanos) {
    Lane lane = debt.lane;
    if (cause == Cause.LIMIT) {
      return debt.limitedUntilNanos - nowNanos;
    }
    if (cause == Cause.DIRECT_MEMORY) {
      return direct.cleaningNanos();
    }
    return lane == null
        ? Long.MAX_VALUE
        : (long) (1e9 * lane.share.shortfall(debt.ticket) / (lane.allowedBytesPerSecond + 1));
  }
}
