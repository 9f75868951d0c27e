package dev.allocpacer.pacing.signal;

import dev.allocpacer.snapshot.Waits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Counts the waits that were put off, by reason. Any thread may add one, which allocates nothing.
 */
public final class Deferrals {
  /** Why a thread that should have waited did not. */
  public enum Why {
    EVENT_LOOP,
    LOCK,
    UNSAFE_CODE,
    BUSY_POOL,
    INTERRUPTED
  }

  private final Why[] reasons = Why.values();
  private final AtomicLongArray counts = new AtomicLongArray(reasons.length);

  // A majority vote for each reason. A race can only lose a vote.
  private final AtomicReferenceArray<String> leaders = new AtomicReferenceArray<>(reasons.length);
  private final AtomicLongArray leads = new AtomicLongArray(reasons.length);

  public void add(Why why, String allocator) {
    int i = why.ordinal();
    if (leads.get(i) <= 0) {
      leaders.set(i, allocator);
    }
    leads.addAndGet(i, allocator.equals(leaders.get(i)) ? 1 : -1);
    counts.incrementAndGet(i);
  }

  public List<Waits.Deferral> view() {
    List<Waits.Deferral> rows = new ArrayList<>();
    for (Why why : reasons) {
      long count = counts.get(why.ordinal());
      if (count > 0) {
        String label = why.name().toLowerCase(Locale.ROOT).replace('_', '-');
        rows.add(new Waits.Deferral(label, count, leaders.get(why.ordinal())));
      }
    }
    rows.sort(Comparator.comparingLong(Waits.Deferral::count).reversed());
    return List.copyOf(rows);
  }
}
