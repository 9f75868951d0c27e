package dev.allocpacer.pacing.refill;

import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.threads.Host;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides, before a request's first line, whether it waits or is refused. Only a request that the
 * queue holds is refused, and the queue holds it there only if its kind is heavy.
 */
public final class Shedding {
  /** Heavy requests may take this share of a pool's threads. The rest serve light ones. */
  private static final double POOL_SHARE = 0.75;

  private static final long SECOND = 1_000_000_000;
  private static final long LOG_INTERVAL_NANOS = 10 * SECOND;

  private final Host host;
  private final Refills refills;
  private final Announcements announcements;
  private final HeavyTasks heavyTasks;
  private final Log log;
  private final AtomicLong logDueNanos;

  public Shedding(
      Host host, Refills refills, Announcements announcements, HeavyTasks heavyTasks, Log log) {
    this.host = host;
    this.refills = refills;
    this.announcements = announcements;
    this.heavyTasks = heavyTasks;
    this.log = log;
    logDueNanos = new AtomicLong(host.nanoTime());
  }

  /** Returns 0 once the request may start, or else the seconds after which to try again. */
  long admit(ThreadState state, Identity identity, Task task) {
    Claim claim = announcements.beforeRefusal(state, task) ? task.claim() : null;
    if (claim == null) {
      return 0;
    }
    long maxNanos = identity.rules().maxQueueNanos();
    long expectedNanos = heavyTasks.expectedWaitNanos(claim);
    int capacity = state.isVirtual() ? 0 : host.poolCapacity(state.thread());
    boolean refused =
        expectedNanos > maxNanos
            || (capacity > 0 && heavyTasks.countIn(identity.pool(), claim) > POOL_SHARE * capacity);
    if (!identity.rules().enforced()) {
      if (refused) {
        count(state, identity);
      }
      return 0;
    }
    if (!refused) {
      long waitedBefore = state.waitedNanos();
      refills.pay(state);
      // A thread that cannot wait at all has put its wait off.
      refused =
          task.isRefusable()
              && (state.waitedNanos() - waitedBefore >= maxNanos || state.deferral().isPending());
    }
    long retryNanos = expectedNanos > 0 ? Math.min(maxNanos, expectedNanos) : maxNanos;
    return refused ? Math.max(1, retryNanos / SECOND) : 0;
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
