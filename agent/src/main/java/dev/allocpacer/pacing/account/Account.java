package dev.allocpacer.pacing.account;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.pacing.signal.PaddedWords;
import dev.allocpacer.snapshot.Allocator;
import java.util.Locale;

/** A pool or a scope: the unit among which the allowed rate is shared, and that reports list. */
public final class Account {
  /** What an account's name stands for. */
  enum Kind {
    POOL,
    SCOPE,
    OTHER
  }

  /** An account is out of reach if this share of its bytes passes no site while armed. */
  private static final double UNHOOKED_SHARE = 0.75;

  private static final int HEAP_BYTES = 0;
  private static final int DIRECT_BYTES = 1;

  private final String name;
  private final Kind kind;
  private final int slot;
  private final long judgedFromNanos;
  private final Lane large;
  private final Lane small;
  private final PaddedWords totals = new PaddedWords(2);
  private final WaitTally tally = new WaitTally();
  private final RecentUse directUse = new RecentUse();
  private final TaskMix tasks = new TaskMix();
  private final SiteSamples sites = new SiteSamples();

  // Written by the census.
  private volatile boolean retired;
  private volatile double bytesPerSecond;
  private volatile boolean outOfReach;
  private long bytesAtLastCensus;
  private long unhookedBytes;

  Account(String name, Kind kind, int slot, Budget budget, long judgedFromNanos) {
    this.name = name;
    this.kind = kind;
    this.slot = slot;
    this.judgedFromNanos = judgedFromNanos;
    large = new Lane(budget.share(2 * slot));
    small = new Lane(budget.share(2 * slot + 1));
  }

  public String name() {
    return name;
  }

  Kind kind() {
    return kind;
  }

  /** Returns its place in the budget, which goes to another account once this one is retired. */
  int slot() {
    return slot;
  }

  /** Returns the lane of large tasks, on threads that allocate as fast as is usual here. */
  public Lane largeLane() {
    return large;
  }

  /** Returns the lane of small tasks, of the start of every task, and of the slower threads. */
  public Lane smallLane() {
    return small;
  }

  public TaskMix tasks() {
    return tasks;
  }

  public RecentUse directUse() {
    return directUse;
  }

  WaitTally tally() {
    return tally;
  }

  SiteSamples sites() {
    return sites;
  }

  /** Tells whether it came among many new names, and shares their lanes for now. */
  boolean isTooNewToJudge(long nowNanos) {
    return nowNanos - judgedFromNanos < 0;
  }

  boolean isRetired() {
    return retired;
  }

  public void addAllocated(long bytes) {
    totals.add(HEAP_BYTES, bytes);
  }

  public void addDirect(long bytes) {
    totals.add(DIRECT_BYTES, bytes);
  }

  /** Takes bytes that the census found before any refill did. */
  public void addUnhooked(long bytes) {
    addAllocated(bytes);
    unhookedBytes += bytes;
  }

  /**
   * Works out the rate since the last call.
   *
   * @param minUnhookedBytes from which on it is out of reach; negative if the sites were not armed
   */
  public void endCensus(double seconds, double minUnhookedBytes) {
    long total = totals.get(HEAP_BYTES);
    long bytes = total - bytesAtLastCensus;
    bytesPerSecond = bytes / seconds;
    if (minUnhookedBytes >= 0 && bytes > 0) {
      outOfReach = unhookedBytes > Math.max(UNHOOKED_SHARE * bytes, minUnhookedBytes);
    }
    bytesAtLastCensus = total;
    unhookedBytes = 0;
  }

  double bytesPerSecond() {
    return bytesPerSecond;
  }

  long totalBytes() {
    return totals.get(HEAP_BYTES) + totals.get(DIRECT_BYTES);
  }

  void retireInto(Account rest) {
    retired = true;
    large.letGo();
    small.letGo();
    rest.absorb(this);
    rest.bytesAtLastCensus += totals.get(HEAP_BYTES);
  }

  void absorb(Account other) {
    tally.addAll(other.tally);
    addAllocated(other.totals.get(HEAP_BYTES));
    addDirect(other.totals.get(DIRECT_BYTES));
  }

  Allocator view(double shownBytesPerSecond) {
    return new Allocator(
        name,
        kind.name().toLowerCase(Locale.ROOT),
        totals.get(HEAP_BYTES),
        totals.get(DIRECT_BYTES),
        shownBytesPerSecond,
        tally.waits(),
        tally.waitedMillis(),
        tally.wouldWaitMillis(),
        outOfReach,
        sites.view());
  }
}
