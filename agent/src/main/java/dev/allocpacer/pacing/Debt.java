package dev.allocpacer.pacing;

import dev.allocpacer.budget.TaxedBudget;
import org.jspecify.annotations.Nullable;

/** What a thread's task has taken and not yet waited for. */
final class Debt {
  /** The lane whose share it has a ticket for, if any. */
  @Nullable Lane lane;

  long ticket;

  /** Whether a limit's time has yet to come, and when it does. */
  boolean limited;

  long limitedUntilNanos;

  /** Under the shenandoah policy: bytes that the budget has refused so far. */
  long untaxedBytes;

  int taxEpoch = TaxedBudget.REFUSED;

  /** The size of the direct buffer that it wants to reserve. */
  long directBytes;

  /** In observe mode: whether the thread would still be waiting, and until when. */
  boolean shadowed;

  long shadowedUntilNanos;

  /** The options under which the debt was run up. New ones forgive it. */
  @Nullable Rules rules;

  void clear() {
    lane = null;
    limited = false;
    untaxedBytes = 0;
    directBytes = 0;
  }
}
