package dev.allocpacer.pacing.upkeep;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.safety.HeldLocks;
import dev.allocpacer.pacing.signal.WaiterCounts;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.threads.JvmThreads;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Finds threads that are blocked on one of our waiters, and ends that wait. It has a thread of its
 * own, and allocates only to ask who owns a monitor.
 */
public final class LockWatch {
  /** How often to look: when a waiter is known to hold a lock, and if not. */
  private static final long CLOSE_NANOS = 2_000_000;

  private static final long LOOSE_NANOS = 50_000_000;

  /** With thousands of threads, the loose watch takes no more than one part in this of the time. */
  private static final int COST_FACTOR = 200;

  private static final long ASLEEP_NANOS = 60_000_000_000L;

  private final ThreadTable threads;
  private final WaiterCounts waiters;
  private final Consumer<ThreadState> releaser = this::releaseBlockerOf;

  public LockWatch(ThreadTable threads, WaiterCounts waiters) {
    this.threads = threads;
    this.waiters = waiters;
  }

  /** Looks if anybody waits, and returns how long to sleep. */
  public long step() {
    if (waiters.all() == 0) {
      return waiters.takeWhetherAnyWaited() ? LOOSE_NANOS : ASLEEP_NANOS;
    }
    long cpuNanos = JvmThreads.cpuNanos();
    threads.forEach(releaser);
    long spacing = (JvmThreads.cpuNanos() - cpuNanos) * COST_FACTOR;
    return waiters.underLock() > 0
        ? Math.max(CLOSE_NANOS, spacing / 10)
        : Math.max(LOOSE_NANOS, Math.min(20 * LOOSE_NANOS, spacing));
  }

  private void releaseBlockerOf(ThreadState blocked) {
    // A task that the queue holds would only wait again if it got the lock.
    boolean held = blocked.isWaiting() || blocked.tasks().holder().mustQueue();
    ThreadState owner = held ? null : threads.find(blockerOf(blocked));
    if (owner != null && owner.isWaiting()) {
      owner.release();
    }
  }

  private static long blockerOf(ThreadState blocked) {
    if (!blocked.isVirtual() && blocked.thread().getState() == Thread.State.BLOCKED) {
      return JvmThreads.lockOwnerOf(blocked.id());
    }
    Thread owner = HeldLocks.ownerOf(LockSupport.getBlocker(blocked.thread()));
    return owner == null ? -1 : AllocPacerHook.idOf(owner);
  }
}
