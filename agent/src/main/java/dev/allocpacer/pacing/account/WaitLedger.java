package dev.allocpacer.pacing.account;

import dev.allocpacer.pacing.signal.Deferrals;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.snapshot.Waits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** All the waits of this JVM, by length and by cause. */
public final class WaitLedger {
  private static final int LEVELS = 48;

  private final WaitTally[] levels = tallies(LEVELS);
  private final WaitTally[] causes = tallies(WaitCause.values().length);
  private final AtomicLong deferred = new AtomicLong();
  private final Deferrals deferrals = new Deferrals();

  public void waited(Account account, WaitCause cause, long nanos) {
    levels[Long.SIZE - Long.numberOfLeadingZeros(nanos / 1_000_000)].add(nanos);
    causes[cause.ordinal()].add(nanos);
    account.tally().add(nanos);
  }

  public void wouldWait(Account account, WaitCause cause, long nanos) {
    causes[cause.ordinal()].addWouldWait(nanos);
    account.tally().addWouldWait(nanos);
  }

  public void deferred(Deferrals.Why why, String allocator) {
    deferrals.add(why, allocator);
    deferred.incrementAndGet();
  }

  /** Returns the time waited so far, with what observe mode would have waited. */
  public long totalNanos() {
    long total = 0;
    for (WaitTally cause : causes) {
      total += cause.totalNanos();
    }
    return total;
  }

  public Waits view() {
    List<Waits.Level> histogram = histogram();
    List<Waits.Cause> occurred = new ArrayList<>();
    for (WaitCause cause : WaitCause.values()) {
      WaitTally tally = causes[cause.ordinal()];
      if (tally.waitedMillis() + tally.wouldWaitMillis() > 0) {
        occurred.add(
            new Waits.Cause(
                cause.label(), tally.waits(), tally.waitedMillis(), tally.wouldWaitMillis()));
      }
    }
    occurred.sort(
        Comparator.comparingDouble(each -> -each.waitedMillis() - each.wouldWaitMillis()));
    // The totals come from the rows, so that they agree even while threads wait.
    long waits = 0;
    double waitedMillis = 0;
    for (Waits.Level level : histogram) {
      waits += level.count();
      waitedMillis += level.sumMillis();
    }
    double wouldWaitMillis = 0;
    for (Waits.Cause cause : occurred) {
      wouldWaitMillis += cause.wouldWaitMillis();
    }
    return new Waits(
        waits,
        waitedMillis,
        wouldWaitMillis,
        deferred.get(),
        histogram,
        occurred,
        deferrals.view());
  }

  private List<Waits.Level> histogram() {
    List<Waits.Level> rows = new ArrayList<>();
    int shown = 0;
    for (int level = 0; level < LEVELS; level++) {
      long count = levels[level].waits();
      if (count > 0 || !rows.isEmpty()) {
        long to = 1L << level;
        rows.add(new Waits.Level(to / 2, to, count, levels[level].waitedMillis()));
        shown = count > 0 ? rows.size() : shown;
      }
    }
    return List.copyOf(rows.subList(0, shown));
  }

  private static WaitTally[] tallies(int count) {
    WaitTally[] tallies = new WaitTally[count];
    Arrays.setAll(tallies, index -> new WaitTally());
    return tallies;
  }
}
