package dev.allocpacer.pacing;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that is kept for one thread. Only that thread touches it, but for the volatile fields. */
final class ThreadState {
  final Thread thread;
  final long id;
  final boolean virtual;
  final boolean carrier;
  final Credit credit = new Credit();
  final Task task = new Task();
  final Debt debt = new Debt();
  final HeldLocks locks = new HeldLocks();
  final Safety.History safety = new Safety.History();

  /** The JVM's counter up to which reports have this thread's bytes. The census moves it too. */
  final AtomicLong reportedBytes = new AtomicLong();

  /** Set while our code runs on this thread, whose own allocations must not re-enter it. */
  boolean busy;

  volatile boolean waiting;

  /** Set when another thread is blocked on this one, to end its wait. */
  volatile boolean released;

  /** The innermost open scope, named or not. */
  volatile @Nullable OpenScope scope;

  /** Null until the thread's name has been looked up. */
  volatile @Nullable Identity identity;

  RecentUse.@Nullable Member directUse;

  /** All its waiting so far. */
  long waitedNanos;

  ThreadState(Thread thread, long id) {
    this.thread = thread;
    this.id = id;
    virtual = JvmThreads.isVirtual(thread);
    carrier = JvmThreads.isCarrier(thread);
    // A virtual thread is made for one task.
    task.bounded = virtual;
  }

  /** Returns the bytes up to the counter that no report has yet, and marks them as reported. */
  long takeUnreported(long counter) {
    while (true) {
      long before = reportedBytes.get();
      if (counter <= before) {
        return 0;
      }
      if (reportedBytes.compareAndSet(before, counter)) {
        return counter - before;
      }
    }
  }

  /** Returns who the thread is now, which changes with its name, its scope and the options. */
  Identity identify(Accounts accounts, Rules rules) {
    OpenScope open = scope;
    String scopeName = open == null ? null : open.name;
    String name = thread.getName();
    Identity known = identity;
    if (known == null || !known.holds(name, scopeName, rules)) {
      known = Identity.of(thread, name, scopeName, known, accounts, rules);
      identity = known;
    }
    return known;
  }

  /** Tells whether a virtual thread's state may be dropped to keep the table bounded. */
  boolean disposable() {
    return virtual && !busy && scope == null;
  }
}
