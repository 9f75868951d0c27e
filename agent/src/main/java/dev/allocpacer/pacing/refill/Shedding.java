package dev.allocpacer.pacing.refill;

import dev.allocpacer.frameworks.ThreadPools;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.account.HeavyRequests;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.RouteVisit;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.threads.Host;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides, before a heavy request's first line, whether it queues or is refused. It is refused only
 * if the controller holds it for lack of room or of a turn.
 */
public final class Shedding {
  /** Heavy requests may queue in this share of a pool's threads. The rest serve light ones. */
  private static final double POOL_SHARE = 0.75;

  /** The controller lets a task go at max-queue-time by its own count, which may run ahead. */
  private static final double TIMED_OUT_SHARE = 0.98;

  private static final long SECOND = 1_000_000_000;
  private static final long LOG_INTERVAL_NANOS = 10 * SECOND;

  private final Host host;
  private final Refills refills;
  private final Announcements announcements;
  private final Scouts scouts;
  private final Log log;
  private final AtomicLong logDueNanos;

  public Shedding(Host host, Refills refills, Announcements announcements, Scouts scouts, Log log) {
    this.host = host;
    this.refills = refills;
    this.announcements = announcements;
    this.scouts = scouts;
    this.log = log;
    logDueNanos = new AtomicLong(host.nanoTime());
  }

  /** Returns 0 once the request may start, or else the seconds after which to try again. */
  long admit(ThreadState state, Identity identity, Task task) {
    RouteVisit visit = state.visit();
    RouteAccount route = Objects.requireNonNull(visit.route());
    visit.startClock(host.nanoTime());
    HeavyRequests pool = identity.pool().heavyRequests();
    if (task.holder().isHeavy()) {
      visit.runIn(pool);
      return 0;
    }
    if (!announcements.isOfHeavyKind(task) && scouts.findHeavy(state, identity, route, task)) {
      announcements.trustAsHeavy(task);
    }
    if (!announcements.isOfHeavyKind(task)) {
      return 0;
    }
    int ahead = pool.addQueued(1) - 1;
    try {
      long expectedNanos = ahead * route.heavyNanos() / Math.max(1, pool.running());
      long maxNanos = identity.rules().maxQueueNanos();
      // A scout began before anybody knew it to be heavy, and so is not among the running ones.
      int others = ahead + pool.running() + (scouts.isHeavyOneOut(route) ? 1 : 0);
      boolean impatient = expectedNanos > maxNanos || takesLastThreads(state, others);
      if (isRefused(state, identity, task, impatient)) {
        return Math.max(
            1, Math.min(maxNanos, expectedNanos > 0 ? expectedNanos : maxNanos) / SECOND);
      }
      visit.runIn(pool);
      return 0;
    } finally {
      pool.addQueued(-1);
    }
  }

  /** Takes how many heavy requests the pool has besides this one. */
  private static boolean takesLastThreads(ThreadState state, int others) {
    int capacity = others == 0 || state.isVirtual() ? 0 : ThreadPools.capacityOf(state.thread());
    return capacity > 0 && others + 1 > POOL_SHARE * capacity;
  }

  private boolean isRefused(ThreadState state, Identity identity, Task task, boolean impatient) {
    long maxNanos = identity.rules().maxQueueNanos();
    announcements.askForAnswer(task);
    task.setImpatient(impatient);
    try {
      refills.pay(state);
    } finally {
      task.setImpatient(false);
    }
    if (!identity.rules().enforced()) {
      state.visit().setImpatient(impatient);

      return false;
    }
    boolean timedOut = task.queuedNanos() >= TIMED_OUT_SHARE * maxNanos;
    // Meanwhile the kind may have shown that it has light tasks too.
    return task.wasHeld() && (impatient || timedOut) && announcements.isOfHeavyKind(task);
  }

  /** Takes the end of a request that {@link #admit} has seen. */
  void ending(ThreadState state, Task task, long threadBytes) {
    RouteVisit visit = state.visit();
    RouteAccount route = Objects.requireNonNull(visit.route());
    Identity identity = refills.identify(state);
    boolean timedOut = task.heldNanos() >= identity.rules().maxQueueNanos();
    if (!identity.rules().enforced()
        && visit.isHeavy()
        && task.wasHeld()
        && (visit.isImpatient() || timedOut)) {
      count(state, identity);
    }
    if (!visit.isRefused() && visit.bytes(threadBytes) > Task.HEAVY_HEAPS * host.maxHeapBytes()) {
      route.ranHeavy(
          Math.max(1, visit.nanos(host.nanoTime()) - visit.waitedNanos(state.waitedNanos())));
    }
  }

  /** Takes a request that was refused, or in observe mode would have been. */
  void count(ThreadState state, Identity identity) {
    RouteAccount route = Objects.requireNonNull(state.visit().route());
    long count = route.shed(state.visit().waitedNanos(state.waitedNanos()));
    long due = logDueNanos.get();
    long nowNanos = host.nanoTime();
    if (nowNanos - due >= 0 && logDueNanos.compareAndSet(due, nowNanos + LOG_INTERVAL_NANOS)) {
      log.warn(
          (identity.rules().enforced() ? "shed" : "would have shed")
              + " a request of "
              + route.name()
              + ", which could not be admitted in time ("
              + count
              + " so far)");
    }
  }
}
