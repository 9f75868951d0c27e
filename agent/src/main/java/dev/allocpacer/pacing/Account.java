package dev.allocpacer.pacing;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.snapshot.Allocator;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A pool or a scope: the unit among which the allowed rate is shared, and that reports list. */
final class Account {
  /** What an account's name stands for. */
  enum Kind {
    POOL,
    SCOPE,
    OTHER
  }

  final String name;
  final Kind kind;

  /** Its place in the budget, which goes to another account once this one is retired. */
  final int slot;

  /** Large tasks, and threads that allocate as fast as the fastest in the account. */
  final Lane heavy;

  /** Small tasks, the start of every task, and the slower threads. */
  final Lane light;

  final WaitTally tally = new WaitTally();
  final AtomicLong allocatedBytes = new AtomicLong();
  final AtomicLong directBytes = new AtomicLong();
  final RecentUse directUse = new RecentUse();
  final TaskMix tasks = new TaskMix();
  final SiteSamples sites = new SiteSamples();

  /** Threads of this pool that wait in a large task. */
  final AtomicInteger tasksWaiting = new AtomicInteger();

  /** The mean demand of its threads, weighted by their bytes. Updated without a lock. */
  volatile double threadBytesPerSecond;

  volatile boolean retired;

  /** Whether it came among many new names, and until when it shares their lanes. */
  boolean onProbation;

  long probationEndNanos;

  // The census writes these.
  volatile int threads;
  volatile double bytesPerSecond;
  volatile boolean outOfReach;
  int threadsCounted;
  long bytesAtLastCensus;
  long unhookedBytes;

  Account(String name, Kind kind, int slot, Budget budget) {
    this.name = name;
    this.kind = kind;
    this.slot = slot;
    heavy = new Lane(budget.share(2 * slot));
    light = new Lane(budget.share(2 * slot + 1));
  }

  void absorb(Account other) {
    tally.addAll(other.tally);
    allocatedBytes.addAndGet(other.allocatedBytes.get());
    directBytes.addAndGet(other.directBytes.get());
  }

  Allocator view() {
    return new Allocator(
        name,
        kind.name().toLowerCase(Locale.ROOT),
        allocatedBytes.get(),
        directBytes.get(),
        bytesPerSecond,
        tally.waits.get(),
        tally.waitedMillis(),
        tally.wouldWaitMillis(),
        outOfReach,
        sites.view());
  }
}
