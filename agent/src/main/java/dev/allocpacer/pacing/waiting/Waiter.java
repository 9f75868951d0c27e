package dev.allocpacer.pacing.waiting;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.Lane;
import dev.allocpacer.pacing.account.TaskMix;
import dev.allocpacer.pacing.account.WaitLedger;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.safety.StackCheck;
import dev.allocpacer.pacing.signal.Deferrals.Why;
import dev.allocpacer.pacing.signal.PacerEvents;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.signal.WaitListener;
import dev.allocpacer.pacing.signal.WaiterCounts;
import dev.allocpacer.pacing.thread.Credit;
import dev.allocpacer.pacing.thread.Debt;
import dev.allocpacer.pacing.thread.OpenScope;
import dev.allocpacer.pacing.thread.Owners;
import dev.allocpacer.pacing.thread.TaskRunner;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.threads.Host;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes a thread wait out its debt. No wait begins without a look at the thread's stack. */
public final class Waiter {
  /** Each deferral doubles the distance to the next look, up to this many times. */
  private static final int MAX_DOUBLINGS = 6;

  /** A few virtual threads may wait without holding up the thread that starts all of them. */
  private static final int CROWD = 64;

  private final Host host;
  private final Gates gates;
  private final StackCheck stack;
  private final Parking parking;
  private final WaiterCounts waiters;
  private final WaitLedger ledger;
  private final PacerEvents events;
  private final HeavyTasks heavyTasks;

  /** Tells a thread whose piece of a request stands in the way of more urgent work in its pool. */
  private final Predicate<ThreadState> holdsUpPool;

  /** Tells a thread that would run if it got a lock, as a task that the queue holds would not. */
  private final Predicate<Thread> wouldRun;

  private final AtomicInteger waitingVirtuals = new AtomicInteger();
  private volatile @Nullable WaitListener listener;

  public Waiter(
      Host host,
      Gates gates,
      StackCheck stack,
      Parking parking,
      WaiterCounts waiters,
      WaitLedger ledger,
      PacerEvents events,
      HeavyTasks heavyTasks,
      Predicate<ThreadState> holdsUpPool,
      ThreadTable threads) {
    this.holdsUpPool = holdsUpPool;
    this.heavyTasks = heavyTasks;
    wouldRun = thread -> !threads.isQueued(AllocPacerHook.idOf(thread));
    this.host = host;
    this.gates = gates;
    this.stack = stack;
    this.parking = parking;
    this.waiters = waiters;
    this.ledger = ledger;
    this.events = events;
  }

  /** Loads what a wait uses, so that no application thread has to. */
  public void warmUp() {
    try {
      MethodHandles.lookup().ensureInitialized(Wait.class);
      MethodHandles.lookup().ensureInitialized(WaitCause.class);
      MethodHandles.lookup().ensureInitialized(Why.class);
      MethodHandles.lookup().ensureInitialized(TaskRunner.class);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
    gates.sleepNanos(new Debt(), WaitCause.TURN, 0, 0);
  }

  public void listen(WaitListener next) {
    listener = next;
  }

  /** Waits if the thread must and may, and otherwise leaves the debt for a later allocation. */
  public void settle(ThreadState state, Identity identity, boolean atBoundary, long nowNanos) {
    WaitCause cause = identity.isExempt() ? null : blocking(state, nowNanos);
    OpenScope scope = state.scope();
    if (cause == null) {
      state.deferral().reset();
    } else if (scope != null && scope.forbidsWaiting()) {
      return;
    } else if (!identity.rules().enforced()) {
      imagine(state.debt(), identity, cause, nowNanos);
    } else if (state.thread().isInterrupted()) {
      ledger.deferred(Why.INTERRUPTED, identity.account().name());
      gates.force(state.debt());
    } else {
      long counter = state.counter();
      try {
        waitIfSafe(new Wait(state, identity, cause, atBoundary), counter, nowNanos);
      } finally {
        state.setLookBytes(state.excuseSince(counter));
      }
    }
  }

  /** Tells whether so many light virtual threads wait for the heap that no more should start. */
  public boolean hasCrowd() {
    return waitingVirtuals.get() >= CROWD;
  }

  /** Each of a crowd holds what it has allocated, so it is their starter that must be slowed. */
  private @Nullable WaitCause blocking(ThreadState state, long nowNanos) {
    WaitCause cause = gates.blocking(state, nowNanos);
    return cause == null && state.part().isStarting() && hasCrowd() ? WaitCause.HEAP : cause;
  }

  private void imagine(Debt debt, Identity identity, WaitCause cause, long nowNanos) {
    long nanos =
        Math.min(identity.rules().maxDelayNanos(), gates.expectedNanos(debt, cause, nowNanos));
    if (nanos > 0 && !debt.isInImaginedWait(nowNanos)) {
      ledger.wouldWait(identity.account(), cause, nanos);
      debt.imagineWait(nowNanos + nanos);
    }
    gates.force(debt);
  }

  private void waitIfSafe(Wait wait, long counter, long nowNanos) {
    ThreadState state = wait.state;
    TaskMix pool = wait.identity.pool().tasks();
    int poolThreads = wait.takesPoolThread ? 1 : 0;
    boolean begun = false;
    Why obstacle;
    // Counted before the test, so that two threads cannot both take the last place.
    pool.addWaiting(poolThreads);
    try {
      // Half of a pool stays free for its small tasks. The controller sees to that for a queue.
      boolean crowdsOut =
          wait.takesPoolThread && wait.cause != WaitCause.TURN && pool.isCrowdedOut();
      obstacle = crowdsOut ? Why.BUSY_POOL : obstacle(wait, state.bytes(counter), nowNanos);
      if (obstacle == null) {
        wait.begin();
        begun = true;
      }
    } finally {
      pool.addWaiting(begun ? 0 : -poolThreads);
    }
    if (obstacle == null) {
      parking.await(wait);
      return;
    }
    // Looks again soon, at an uneven distance so as not to fall in step with a loop.
    int doublings = Math.min(state.deferral().defer() / 2, MAX_DOUBLINGS);
    long distance = Math.max(Credit.MIN_BYTES << doublings, 2 * state.lookBytes());
    state.credit().extend(1 + Math.floorMod(host.nanoTime() * 31, distance));
    ledger.deferred(obstacle, wait.identity.account().name());
    gates.force(state.debt());
  }

  /** Returns why the thread must not wait here, or null if it may. */
  private @Nullable Why obstacle(Wait wait, long threadBytes, long nowNanos) {
    ThreadState state = wait.state;
    StackCheck.Finding finding = stack.look(wait.atBoundary);
    state.deferral().setOnEventLoop(finding == StackCheck.Finding.EVENT_LOOP);
    if (finding.isUnsafe()) {
      // Ignore this count, so that the rewriter adds hooks to callers in which waiting is safe.
      AllocPacerHook.disregardCount(state.id());
      return finding == StackCheck.Finding.EVENT_LOOP ? Why.EVENT_LOOP : Why.UNSAFE_CODE;
    }
    if (state.locks().anyWanted(wouldRun)) {
      state.deferral().restartGrace();
      return Why.LOCK;
    }
    boolean monitor = finding == StackCheck.Finding.MONITOR;
    // A task has no lock to leave before its first line, and no time to leave one before an array.
    Claim claim = wait.cause == WaitCause.TURN ? state.tasks().holder().claim() : null;
    boolean queuesHere = claim != null && (wait.atBoundary || claim.hasAnnounced());
    boolean mayLeaveLock = !queuesHere && (monitor || state.locks().anyHeldWithinTask());
    // A limit is an average, which can be made up afterwards. The heap cannot wait that long.
    long graceBytes = wait.cause == WaitCause.LIMIT ? Long.MAX_VALUE : heavyTasks.heavyBytes();
    if (mayLeaveLock && !state.deferral().lockOutlastsGrace(nowNanos, threadBytes, graceBytes)) {
      return Why.LOCK;
    }
    wait.underLock = monitor || state.locks().anyHeld();
    if (wait.holdsUpLightWork()) {
      return Why.BUSY_POOL;
    }
    if (claim != null && wait.takesPoolThread && state.part().pool() == Owners.NO_POOL) {
      int capacity = host.poolCapacity(state.thread());
      if (capacity > 0 && heavyTasks.countIn(wait.identity.pool(), null) >= capacity) {
        claim.noteLastThread();
      }
    }
    state.deferral().waited(mayLeaveLock);
    return null;
  }

  private final class Wait implements Parking.Wait {
    private final ThreadState state;
    private final Identity identity;
    private final WaitCause cause;
    private final boolean atBoundary;
    private final boolean forHeap;
    private final boolean takesPoolThread;
    private final boolean inCrowd;
    private final @Nullable Lane lane;
    private boolean underLock;
    private long startNanos;
    private @Nullable WaitListener told;
    private @Nullable Object token;

    Wait(ThreadState state, Identity identity, WaitCause cause, boolean atBoundary) {
      this.state = state;
      this.identity = identity;
      this.cause = cause;
      this.atBoundary = atBoundary;
      forHeap = cause == WaitCause.HEAP || cause == WaitCause.GC_OVERHEAD;
      lane = forHeap ? state.debt().lane() : null;
      inCrowd =
          forHeap
              && state.isVirtual()
              && !state.part().isStarting()
              && !state.tasks().holder().isHeavy();
      takesPoolThread =
          cause != WaitCause.LIMIT && !state.isVirtual() && state.tasks().current().willEnd();
    }

    void begin() {
      told = listener;
      token = told == null ? null : told.began();
      startNanos = host.nanoTime();

      if (cause == WaitCause.LIMIT) {
        long nanos =
            Math.min(identity.rules().maxDelayNanos(), state.debt().limitNanos(startNanos));
        identity.awaitLimitsUntil(startNanos + nanos);
        state.debt().beginLimitWait();
      }
      state.beginWait();
      count(1);
    }

    /**
     * A limit was asked for, and room must be found. The rate is held only for light work's sake.
     */
    boolean holdsUpLightWork() {
      return (forHeap && state.inbox().isWanted(underLock))
          || (cause != WaitCause.LIMIT && holdsUpPool.test(state));
    }

    private void count(int step) {
      waiters.add(step, forHeap, underLock);
      if (inCrowd) {
        waitingVirtuals.addAndGet(step);
      }
      identity.account().tasks().addHeld(step);

      if (lane != null) {
        lane.addWaiter(step);
      }
    }

    @Override
    public WaitCause cause() {
      return cause;
    }

    @Override
    public long nextSleepNanos() {
      long nowNanos = host.nanoTime();
      WaitCause blocking = blocking(state, nowNanos);
      if (blocking == null || state.thread().isInterrupted() || holdsUpLightWork()) {
        return 0;
      }
      if (state.isReleased() || (underLock && state.locks().anyWanted(wouldRun))) {
        state.deferral().restartGrace();
        return 0;
      }
      long leftNanos = maxNanos(blocking) - (nowNanos - startNanos);
      if (leftNanos <= 0) {
        // The debt is unpaid, so the next wait comes soon: for a limit at once, or it could not
        // hold.
        state.credit().extend(blocking == WaitCause.LIMIT ? 0 : Credit.MIN_BYTES);
        return 0;
      }
      long nanos = gates.sleepNanos(state.debt(), blocking, nowNanos - startNanos, nowNanos);
      nanos = underLock ? Math.min(nanos, gates.usualSleepNanos()) : nanos;
      return Math.min(leftNanos, Math.max(Gates.MIN_SLEEP_NANOS, nanos));
    }

    /** The queue bounds its own waits, but for those of a request that is then refused. */
    private long maxNanos(WaitCause blocking) {
      if (blocking != WaitCause.TURN) {
        return identity.rules().maxDelayNanos();
      }
      boolean refusable = atBoundary && state.tasks().holder().isRefusable();
      return refusable ? identity.rules().maxQueueNanos() : Long.MAX_VALUE;
    }

    @Override
    public void end() {
      long nanos = host.nanoTime() - startNanos;
      ledger.waited(identity.account(), cause, nanos);
      count(-1);
      identity.pool().tasks().addWaiting(takesPoolThread ? -1 : 0);
      state.endWait(nanos);
      state.tasks().current().noteWait(nanos);
      Claim claim = state.tasks().holder().claim();
      if (claim != null) {
        claim.notes().waited(nanos);
      }
      gates.force(state.debt());
      events.waited(nanos);
      if (told != null && token != null) {
        told.ended(token, identity.account().name(), cause.label());
      }
    }
  }
}
