package dev.allocpacer.pacing.waiting;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.budget.Lease;
import dev.allocpacer.config.PolicyName;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.Lane;
import dev.allocpacer.pacing.direct.DirectBudget;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.signal.WaiterCounts;
import dev.allocpacer.pacing.thread.Debt;
import dev.allocpacer.pacing.thread.ThreadState;
import org.jspecify.annotations.Nullable;

/** Everything that a thread's bytes are charged to, and the test of whether it must wait. */
public final class Gates {
  static final long MIN_SLEEP_NANOS = 1_000_000;

  /** A waiter that nobody wakes looks this often at least. */
  private static final long MAX_SLEEP_NANOS = 25 * MIN_SLEEP_NANOS;

  /** Sleeps lengthen with the crowd, so that all waiters together wake this often at most. */
  private static final long NANOS_PER_WAITER = MIN_SLEEP_NANOS / 4;

  /** A queued task is woken for its turn, and looks only for a change of options or of its pool. */
  private static final long MAX_QUEUED_SLEEP_NANOS = 1000 * MIN_SLEEP_NANOS;

  private final ControlState control;
  private final WaiterCounts waiters;
  private final Lease lease;
  private final DirectBudget direct;
  private final HeapGate.Shares shares = new HeapGate.Shares();
  private final HeapGate tax;

  public Gates(ControlState control, WaiterCounts waiters, Budget budget, DirectBudget direct) {
    this.control = control;
    this.waiters = waiters;
    this.direct = direct;
    lease = budget.lease();
    tax = new HeapGate.Tax(budget.taxed(), shares);
  }

  private HeapGate heapGate() {
    return control.rules().settings().policy() == PolicyName.SHENANDOAH ? tax : shares;
  }

  /** Claims bytes from every budget that applies, or refunds a negative amount. */
  public void charge(
      Debt debt, Identity identity, Lane lane, boolean large, long bytes, long nowNanos) {
    debt.adopt(identity.rules());
    if (debt.isInImaginedWait(nowNanos)) {
      return;
    }
    heapGate().charge(debt, lane, bytes);
    if (identity.isExempt()) {
      force(debt);
      return;
    }
    long limitNanos = identity.claimFromLimits(bytes, !large, nowNanos);
    // A thread that pays nothing new keeps its place, and does not queue behind later claims.
    if (bytes > 0 && debt.oweLimit(limitNanos, nowNanos)) {
      // At once, or those who claim while it looks at its stack would get the same place.
      identity.awaitLimitsUntil(nowNanos + Math.min(limitNanos, identity.rules().maxDelayNanos()));
    }
  }

  /** Takes a reservation of direct memory, and returns whether it may have to wait. */
  public boolean chargeDirect(ThreadState state, Identity identity, long bytes) {
    return direct.charge(state.directUse(), identity.account(), bytes);
  }

  public void directRefused() {
    direct.noteRefused();
  }

  public void force(Debt debt) {
    heapGate().force(debt);
  }

  /**
   * Tells whether the heap can spare memory for the agent's own ends. In one that has run out, the
   * agent would catch the error that should have ended the task. Such a heap may also keep the
   * controller from running.
   */
  public boolean canSpareMemory(long nowNanos) {
    return !control.crammed() && lease.holds(nowNanos);
  }

  /** Returns what the thread must wait for, or null if it may go on. */
  @Nullable WaitCause blocking(ThreadState state, long nowNanos) {
    Debt debt = state.debt();
    Rules rules = control.rules();
    WaitCause cause = null;
    if (state.tasks().holder().mustQueue()) {
      cause = WaitCause.TURN;
    } else if (debt.limitNanos(nowNanos) > 0) {
      cause = WaitCause.LIMIT;
    } else if (debt.directBytes() > 0 && !direct.admits(debt.directBytes())) {
      cause = WaitCause.DIRECT_MEMORY;
    } else if (heapGate().blocks(debt)) {
      cause = control.shareCause();
    }
    if (cause == null || control.stopped() || !debt.isUnder(rules)) {
      return null;
    }
    // A limit and the queue move without the controller. Let go, their crowd would keep it from the
    // JVM's heap lock for good. A controller that really hangs ends all pacing.
    boolean needsController = cause != WaitCause.LIMIT && cause != WaitCause.TURN;
    return !needsController || lease.holds(nowNanos) ? cause : null;
  }

  /** Returns how long the wait would be if nothing changed meanwhile. */
  long expectedNanos(Debt debt, WaitCause cause, long nowNanos) {
    return switch (cause) {
      case LIMIT -> debt.limitNanos(nowNanos);
      case DIRECT_MEMORY -> direct.cleaningNanos();
      case TURN -> MAX_SLEEP_NANOS;
      case HEAP, GC_OVERHEAD -> heapGate().expectedNanos(debt);
    };
  }

  static long queuedSleepNanos(int waiting) {
    return Math.max(MAX_SLEEP_NANOS, Math.min(MAX_QUEUED_SLEEP_NANOS, waiting * NANOS_PER_WAITER));
  }

  long usualSleepNanos() {
    return Math.min(MAX_SLEEP_NANOS, MIN_SLEEP_NANOS + waiters.all() * NANOS_PER_WAITER);
  }

  /** Returns how long to sleep before looking again. */
  long sleepNanos(Debt debt, WaitCause cause, long waitedNanos, long nowNanos) {
    long usual = usualSleepNanos();
    return switch (cause) {
      case LIMIT -> Math.min(4 * MAX_SLEEP_NANOS, debt.limitNanos(nowNanos));
      case DIRECT_MEMORY -> usual;
      case TURN -> queuedSleepNanos(waiters.all());
      case HEAP, GC_OVERHEAD -> heapGate().sleepNanos(waitedNanos, usual);
    };
  }
}
