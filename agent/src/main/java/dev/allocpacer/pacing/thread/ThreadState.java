package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.account.Accounts;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RecentUse;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.safety.Deferral;
import dev.allocpacer.pacing.safety.HeldLocks;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.threads.Host;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that is kept for one thread. Only that thread touches it, but for the volatile fields. */
public final class ThreadState {
  private final Thread thread;
  private final long id;
  private final Host host;
  private final boolean virtual;
  private final boolean carrier;
  private final Credit credit;
  private final Debt debt = new Debt();
  private final HeldLocks locks = new HeldLocks();
  private final Deferral deferral = new Deferral();
  private final TaskStack tasks = new TaskStack();
  private final RouteVisit visit = new RouteVisit();
  private final Part part = new Part(this);
  private final Inbox inbox = new Inbox();
  private final CounterReadings readings = new CounterReadings();

  /** Up to where reports have this thread's bytes. The census moves it too. */
  private final AtomicLong reportedBytes = new AtomicLong();

  /** What the agent has allocated on this thread, which the application is never charged. */
  private volatile long ownBytes;

  /** The sum of the sites' estimates, which stands in where the JVM has no counter. */
  private volatile long estimatedBytes;

  /** Set while our code runs on this thread, whose own allocations must not re-enter it. */
  private volatile boolean busy;

  private volatile boolean waiting;

  /** Set by the lock watch when another thread is blocked on this one, to end its wait. */
  private volatile boolean released;

  private volatile @Nullable OpenScope scope;

  /** Null until the thread's name has been looked up, which the census may do too. */
  private volatile @Nullable Identity identity;

  private RecentUse.@Nullable Member directUse;
  private boolean reservingDirect;
  private long lookBytes;
  private volatile long waitedNanos;

  ThreadState(Thread thread, long id, Host host) {
    this.thread = thread;
    this.id = id;
    this.host = host;
    virtual = host.isVirtual(thread);
    carrier = host.isCarrier(thread);
    credit = new Credit(id);
    // A virtual thread is made for one task.
    tasks.beginJob(0, Task.NO_KIND, virtual);
  }

  public Thread thread() {
    return thread;
  }

  public long id() {
    return id;
  }

  public boolean isVirtual() {
    return virtual;
  }

  public CounterReadings readings() {
    return readings;
  }

  public boolean isCarrier() {
    return carrier;
  }

  public boolean isAlive() {
    return host.isAlive(thread);
  }

  public Credit credit() {
    return credit;
  }

  public Debt debt() {
    return debt;
  }

  public HeldLocks locks() {
    return locks;
  }

  public Deferral deferral() {
    return deferral;
  }

  public TaskStack tasks() {
    return tasks;
  }

  public Inbox inbox() {
    return inbox;
  }

  public Part part() {
    return part;
  }

  public RouteVisit visit() {
    return visit;
  }

  /** Notes whether its latest reservation may yet be refused, and returns the value before. */
  public boolean setReservingDirect(boolean reserving) {
    boolean before = reservingDirect;
    reservingDirect = reserving;
    return before;
  }

  public RecentUse.Member directUse() {
    if (directUse == null) {
      directUse = new RecentUse.Member();
    }
    return directUse;
  }

  /** Returns false if our code is running on this thread already. */
  public boolean enter() {
    if (busy) {
      return false;
    }
    busy = true;
    return true;
  }

  public void leave() {
    busy = false;
  }

  /** Returns the application's bytes by the JVM's counter, or -1. Only its own thread may ask. */
  public long counter() {
    return virtual ? -1 : withoutOwnBytes(host.allocatedBytes());
  }

  /** Takes a reading of the JVM's counter, from any thread. */
  public long withoutOwnBytes(long jvmCounter) {
    return jvmCounter < 0 ? -1 : Math.max(0, jvmCounter - ownBytes);
  }

  /** Returns all that the application has allocated on this thread, given {@link #counter}. */
  public long bytes(long counter) {
    return counter < 0 ? estimatedBytes : counter;
  }

  /** Returns its processor time, or 0 if that is unknown. Any thread may ask. */
  public long cpuNanos() {
    return virtual ? 0 : Math.max(0, host.cpuNanos(id));
  }

  /** Returns all that the application has allocated on this thread. Any thread may ask. */
  public long observedBytes() {
    return bytes(virtual ? -1 : withoutOwnBytes(host.allocatedBytes(id)));
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  public void addEstimated(long bytes) {
    estimatedBytes = estimatedBytes + bytes;
  }

  /** Takes all that was allocated since this reading of {@link #counter} for the agent's own. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  public long excuseSince(long counterBefore) {
    long bytes = counterBefore < 0 ? 0 : Math.max(0, counter() - counterBefore);
    ownBytes = ownBytes + bytes;
    credit.restoreCountdown();
    return bytes;
  }

  /** Returns what the last look at its stack allocated. */
  public long lookBytes() {
    return lookBytes;
  }

  public void setLookBytes(long bytes) {
    lookBytes = bytes;
  }

  /** Returns the bytes up to the counter that no report has yet, and marks them as reported. */
  public long takeUnreported(long counter) {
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

  /** Returns who the thread is now, which changes with its name, scope, route and options. */
  public Identity identify(Accounts accounts, Rules rules) {
    OpenScope open = scope;
    String scopeName = open == null ? null : open.name();
    String name = thread.getName();
    RouteAccount route = visit.route();
    Identity known = identity;
    if (known == null || !known.stillHolds(name, scopeName, route, rules)) {
      known = new Identity(thread, name, scopeName, route, known, accounts, rules);
      identity = known;
    }
    return known;
  }

  /** Returns who it was when last asked, without allocating. */
  public @Nullable Identity lastIdentity() {
    return identity;
  }

  /** Returns the innermost open scope, named or not. */
  public @Nullable OpenScope scope() {
    return scope;
  }

  public void setScope(@Nullable OpenScope innermost) {
    scope = innermost;
  }

  public boolean isWaiting() {
    return waiting;
  }

  public void beginWait() {
    released = false;
    waiting = true;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  public void endWait(long nanos) {
    waiting = false;
    waitedNanos = waitedNanos + nanos;
    for (OpenScope each = scope; each != null; each = each.outer()) {
      each.addWait(nanos);
    }
  }

  /** Returns all its waiting so far. */
  public long waitedNanos() {
    return waitedNanos;
  }

  /** Has it look again now, if it waits. Any thread may call this. */
  public void wake() {
    if (waiting) {
      host.unpark(thread);
    }
  }

  /** Ends its wait. Any thread may call this. */
  public void release() {
    released = true;
    wake();
  }

  public boolean isReleased() {
    return released;
  }

  /** Tells whether a virtual thread's state may be dropped to keep the table bounded. */
  boolean isDisposable() {
    return virtual
        && !busy
        && scope == null
        && visit.route() == null
        && tasks.holder().claim() == null;
  }
}
