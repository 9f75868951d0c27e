package dev.allocpacer.pacing.refill;

import dev.allocpacer.pacing.account.Account;
import dev.allocpacer.pacing.account.Accounts;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.Lane;
import dev.allocpacer.pacing.account.SiteSampler;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.Credit;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.waiting.Gates;
import dev.allocpacer.pacing.waiting.Waiter;
import dev.allocpacer.threads.Host;

/** Runs on an application thread when its credit is used up: settles, charges, and may wait. */
public final class Refills {
  /**
   * Credit is this many times what a look at the stack allocates, so that looks stay a small part.
   */
  private static final int CREDIT_PER_LOOK = 8;

  private final Host host;
  private final ControlState control;
  private final Accounts accounts;
  private final Lane exempt;
  private final RefillStats stats;
  private final Gates gates;
  private final Waiter waiter;
  private final Announcements announcements;
  private final SiteSampler sampler;
  private final Aborts aborts;
  private final long maxHeapBytes;

  public Refills(
      Host host,
      ControlState control,
      Accounts accounts,
      Lane exempt,
      RefillStats stats,
      Gates gates,
      Waiter waiter,
      Announcements announcements,
      SiteSampler sampler,
      Aborts aborts) {
    this.host = host;
    this.control = control;
    this.accounts = accounts;
    this.exempt = exempt;
    this.stats = stats;
    this.gates = gates;
    this.waiter = waiter;
    this.announcements = announcements;
    this.sampler = sampler;
    this.aborts = aborts;
    maxHeapBytes = host.maxHeapBytes();
  }

  Identity identify(ThreadState state) {
    return state.identify(accounts, control.rules());
  }

  /** Takes the size of the allocation that is about to be made. */
  void refill(ThreadState state, long siteBytes) {
    long nowNanos = host.nanoTime();
    Identity identity = identify(state);
    if (identity.isService()) {
      state.credit().extend(Credit.MAX_BYTES);
      return;
    }
    aborts.check(state, identity, siteBytes);
    // An array that cannot fit is about to fail, and takes nothing.
    long pendingBytes = siteBytes > maxHeapBytes ? 0 : Math.max(0, siteBytes);
    long counter = state.counter();
    long usedBytes = settle(state, identity, counter, Math.max(0, siteBytes), pendingBytes);
    Task task = state.tasks().current();
    long taskBytes = task.bytes(state.bytes(counter)) + pendingBytes;
    double rate = task.measureRate(usedBytes, nowNanos);
    Lane lane = count(task, identity, taskBytes, rate, usedBytes, nowNanos);
    boolean large = isLarge(task, identity, taskBytes);

    long creditBytes = Credit.sizeFor(large ? rate : 0, state.isVirtual());
    long forLooks = Math.min(CREDIT_PER_LOOK * state.lookBytes(), announcements.maxCreditBytes());
    creditBytes = Math.min(Math.max(creditBytes, large ? forLooks : 0), identity.maxCreditBytes());
    state.credit().extend(creditBytes);
    // A virtual thread leaves its countdown to the next one, so it pays only for what is used.
    long aheadBytes = (state.isVirtual() ? 0 : creditBytes) + pendingBytes;
    gates.charge(
        state.debt(),
        identity,
        lane,
        large,
        state.credit().prepay(usedBytes, aheadBytes),
        nowNanos);
    stats.refilled(state.id(), pendingBytes > Credit.MAX_BYTES ? pendingBytes : 0);
    if (state.deferral().isOnEventLoop()) {
      stats.allocatedOnEventLoop(usedBytes);
    }
    announcements.refilled(state, state.bytes(counter), pendingBytes);
    Claim claim = state.tasks().holder().claim();
    if (large
        && taskBytes > Credit.MAX_BYTES
        && gates.canSpareMemory(nowNanos)
        && sampler.sample(identity.account(), claim == null ? null : claim.notes(), nowNanos)) {
      state.excuseSince(counter);
    }
    waiter.settle(state, identity, false, nowNanos);
  }

  /** A task is large if it is heavy, or not small beside the other tasks of its account. */
  private boolean isLarge(Task task, Identity identity, long taskBytes) {
    return task.isHeavy()
        || !announcements.isLight(taskBytes)
        || identity.account().tasks().isLarge(taskBytes);
  }

  /** Closes the books on the task so far: charges what it used, and refunds what it did not. */
  void close(ThreadState state) {
    if (state.isCarrier()) {
      return;
    }
    long nowNanos = host.nanoTime();
    Identity identity = identify(state);
    long counter = state.counter();
    long usedBytes = settle(state, identity, counter, 0, 0);
    if (control.armed() && !identity.isService()) {
      Task task = state.tasks().current();
      long taskBytes = task.bytes(state.bytes(counter));
      double rate = task.measureRate(usedBytes, nowNanos);
      Lane lane = count(task, identity, taskBytes, rate, usedBytes, nowNanos);
      long dueBytes = state.credit().prepay(usedBytes, 0);
      gates.charge(
          state.debt(), identity, lane, isLarge(task, identity, taskBytes), dueBytes, nowNanos);
      state
          .credit()
          .extend(Math.min(Credit.sizeFor(0, state.isVirtual()), identity.maxCreditBytes()));
    }
  }

  /** Waits for what the thread has run up without waiting. */
  void pay(ThreadState state) {
    Identity identity = identify(state);
    state.debt().adopt(identity.rules());
    waiter.settle(state, identity, true, host.nanoTime());
  }

  /** Has a thread that is about to start a virtual thread wait while a crowd of those does. */
  void beforeStart(ThreadState state) {
    if (waiter.hasCrowd()) {
      state.part().setStarting(true);
      try {
        pay(state);
      } finally {
        state.part().setStarting(false);
      }
    }
  }

  /** Ends what the thread owes, so that its next task inherits none of it. */
  void forgive(ThreadState state) {
    gates.force(state.debt());
    state.debt().clear();
    state.deferral().reset();
  }

  void directRefused(ThreadState state) {
    if (state.setReservingDirect(false)) {
      gates.directRefused();
    }
  }

  void reserveDirect(ThreadState state, long bytes) {
    state.setReservingDirect(true);
    Identity identity = identify(state);
    identity.account().addDirect(bytes);
    if (gates.chargeDirect(state, identity, bytes)) {
      state.debt().adopt(identity.rules());
      state.debt().wantDirect(bytes);
      try {
        waiter.settle(state, identity, false, host.nanoTime());
      } finally {
        state.debt().wantDirect(0);
      }
    }
  }

  /** Returns the bytes used since the last look, and adds them to the report. */
  private long settle(
      ThreadState state, Identity identity, long counter, long siteBytes, long pendingBytes) {
    int epoch = control.epoch();
    if (!state.credit().isFrom(epoch)) {
      state.debt().clear();
      state.tasks().current().restartRate();
    }
    long usedBytes = state.credit().settle(counter, siteBytes, pendingBytes, epoch);
    if (counter >= 0) {
      identity.account().addAllocated(state.takeUnreported(counter));
    } else if (control.armed()) {
      identity.account().addAllocated(usedBytes);
      state.addEstimated(usedBytes);
      stats.estimated(usedBytes);
    }
    return usedBytes;
  }

  private Lane count(
      Task task, Identity identity, long taskBytes, double rate, long usedBytes, long nowNanos) {
    Account account = accounts.judgedWith(identity.account(), nowNanos);
    identity.account().tasks().add(usedBytes, taskBytes, rate, maxHeapBytes);
    if (!identity.account().equals(identity.pool())) {
      identity.pool().tasks().add(usedBytes, taskBytes, rate, maxHeapBytes);
    }
    Lane lane;
    long movedBytes = 0;
    if (identity.isExempt()) {
      lane = exempt;
    } else if (!isLarge(task, identity, taskBytes) && !announcements.isOfHeavyKind(task)) {
      // The first bytes of several heavy tasks would together use up the headroom.
      lane = account.smallLane();
      task.addSmallLaneBytes(usedBytes);
    } else if (identity.account().tasks().isSlow(rate, task.runningShare(), maxHeapBytes)) {
      lane = account.smallLane();
    } else {
      // The start of a task that turns out large counts as large, or headroom would be kept for it.
      lane = account.largeLane();
      movedBytes = task.takeSmallLaneBytes();
      if (movedBytes > 0) {
        account.smallLane().share().count(-movedBytes);
      }
    }
    lane.share().count(usedBytes + movedBytes);
    return lane;
  }
}
