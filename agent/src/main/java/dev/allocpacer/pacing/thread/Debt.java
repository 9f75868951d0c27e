package dev.allocpacer.pacing.thread;

import dev.allocpacer.budget.TaxedBudget;
import dev.allocpacer.pacing.account.Lane;
import dev.allocpacer.pacing.signal.Rules;
import org.jspecify.annotations.Nullable;

/** What a thread has taken and not yet waited for. Only that thread touches it. */
public final class Debt {
  /** Shorter debts to a limit are carried, since no sleep is that short. */
  private static final long MIN_LIMIT_NANOS = 2_000_000;

  private @Nullable Rules rules;
  private @Nullable Lane lane;
  private long ticket;
  private boolean limited;
  private long limitedUntilNanos;

  /** Whether it has waited for the last debt that it had to a limit, and so will for the next. */
  private boolean waitsForLimits = true;

  private long untaxedBytes;
  private int taxEpoch = TaxedBudget.REFUSED;
  private long directBytes;

  /** In observe mode: whether the thread would still be waiting, and until when. */
  private boolean imagined;

  private long imaginedUntilNanos;

  /** Takes the options in force. New ones forgive what was run up under the old. */
  @SuppressWarnings("ReferenceEquality") // A change of options makes new rules.
  public void adopt(Rules current) {
    if (rules != current) {
      rules = current;
      clear();
    }
  }

  @SuppressWarnings("ReferenceEquality") // A change of options makes new rules.
  public boolean isUnder(Rules current) {
    return rules == current;
  }

  public void clear() {
    lane = null;
    limited = false;
    untaxedBytes = 0;
    directBytes = 0;
  }

  /**
   * Takes how long until its claim on the limits is earned. Returns whether it is likely to wait.
   */
  public boolean oweLimit(long nanos, long nowNanos) {
    limited = nanos >= MIN_LIMIT_NANOS;
    limitedUntilNanos = nowNanos + nanos;
    boolean likely = limited && waitsForLimits;
    waitsForLimits &= !limited;
    return likely;
  }

  public void beginLimitWait() {
    waitsForLimits = true;
  }

  public long limitNanos(long nowNanos) {
    return limited ? Math.max(0, limitedUntilNanos - nowNanos) : 0;
  }

  /** Claims bytes from a lane's share if the lane is held, or refunds a negative amount. */
  public void claimShare(Lane of, long bytes) {
    if (!of.isHeld()) {
      lane = null;
    } else if (bytes > 0) {
      lane = of;
      ticket = of.share().claim(bytes);
    } else {
      of.share().grant(-bytes);
    }
  }

  /** Returns the lane whose share it has claimed from, if any. */
  public @Nullable Lane lane() {
    return lane;
  }

  /** Returns the bytes that its lane must still be granted before its claim is served. */
  public long shareShortfall() {
    return lane != null && lane.isHeld() ? Math.max(0, lane.share().shortfall(ticket)) : 0;
  }

  /** Adds bytes to be taxed, or refunds a negative amount. */
  public void oweTax(TaxedBudget budget, long bytes) {
    if (bytes < 0) {
      budget.refund(-bytes, taxEpoch);
    } else {
      untaxedBytes += bytes;
    }
  }

  /** Returns whether the tax is paid. */
  public boolean payTax(TaxedBudget budget, boolean force) {
    int epoch = untaxedBytes > 0 ? budget.claim(untaxedBytes, force) : taxEpoch;
    if (untaxedBytes > 0 && epoch == TaxedBudget.REFUSED) {
      return false;
    }
    taxEpoch = epoch;
    untaxedBytes = 0;
    return true;
  }

  /** Takes the size of the direct buffer that it wants to reserve, or 0. */
  public void wantDirect(long bytes) {
    directBytes = bytes;
  }

  public long directBytes() {
    return directBytes;
  }

  public void imagineWait(long untilNanos) {
    imagined = true;
    imaginedUntilNanos = untilNanos;
  }

  public boolean isInImaginedWait(long nowNanos) {
    imagined &= nowNanos - imaginedUntilNanos < 0;
    return imagined;
  }
}
