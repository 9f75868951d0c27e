package dev.allocpacer.pacing.waiting;

import dev.allocpacer.budget.TaxedBudget;
import dev.allocpacer.pacing.account.Lane;
import dev.allocpacer.pacing.thread.Debt;

/** How a policy charges for the heap: by a lane's share of the allowed rate, or by a tax. */
sealed interface HeapGate {
  /** Claims bytes, or refunds a negative amount. */
  void charge(Debt debt, Lane lane, long bytes);

  /** Tells whether the debt cannot be paid yet. */
  boolean blocks(Debt debt);

  /** Lets the thread go on, whatever it owes. */
  void force(Debt debt);

  /** Returns how long the wait would be if nothing changed meanwhile. */
  long expectedNanos(Debt debt);

  /** Returns how long to sleep before trying again, given the wait so far and the usual sleep. */
  long sleepNanos(long waitedNanos, long usualNanos);

  /** The adaptive policy's. */
  record Shares() implements HeapGate {
    @Override
    public void charge(Debt debt, Lane lane, long bytes) {
      debt.claimShare(lane, bytes);
    }

    @Override
    public boolean blocks(Debt debt) {
      return debt.shareShortfall() > 0;
    }

    /** The claim stands, and the next one queues behind it. */
    @Override
    public void force(Debt debt) {}

    @Override
    public long expectedNanos(Debt debt) {
      Lane lane = debt.lane();
      double rate = lane == null ? 0 : lane.allowedBytesPerSecond();
      return (long) (1e9 * debt.shareShortfall() / (rate + 1));
    }

    @Override
    public long sleepNanos(long waitedNanos, long usualNanos) {
      return usualNanos;
    }
  }

  /** The shenandoah policy's, under which max-gc-overhead still works by shares. */
  record Tax(TaxedBudget budget, Shares shares) implements HeapGate {
    @Override
    public void charge(Debt debt, Lane lane, long bytes) {
      debt.oweTax(budget, bytes);
      shares.charge(debt, lane, bytes);
    }

    @Override
    public boolean blocks(Debt debt) {
      return shares.blocks(debt) || !debt.payTax(budget, false);
    }

    @Override
    public void force(Debt debt) {
      debt.payTax(budget, true);
    }

    @Override
    public long expectedNanos(Debt debt) {
      return shares.blocks(debt) ? shares.expectedNanos(debt) : Long.MAX_VALUE;
    }

    /** Each sleep is twice as long as the last. */
    @Override
    public long sleepNanos(long waitedNanos, long usualNanos) {
      return waitedNanos + Gates.MIN_SLEEP_NANOS;
    }
  }
}
