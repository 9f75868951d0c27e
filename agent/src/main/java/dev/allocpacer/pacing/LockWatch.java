package dev.allocpacer.pacing;

import dev.allocpacer.hook.AllocPacerHook;
import java.util.concurrent.locks.LockSupport;

/** Finds threads that are blocked on one of our waiters, and ends that wait. */
final class LockWatch {
  private final ThreadTable threads;

  LockWatch(ThreadTable threads) {
    this.threads = threads;
  }

  void releaseBlockers() {
    for (Thread thread : JvmThreads.all()) {
      ThreadState owner = thread == null ? null : threads.find(blockerOf(thread));
      if (owner != null && owner.waiting) {
        owner.released = true;
        LockSupport.unpark(owner.thread);
      }
    }
  }

  private static long blockerOf(Thread thread) {
    if (thread.getState() == Thread.State.BLOCKED) {
      return JvmThreads.lockOwnerOf(AllocPacerHook.idOf(thread));
    }
    Thread owner = HeldLocks.ownerOf(LockSupport.getBlocker(thread));
    return owner == null ? -1 : AllocPacerHook.idOf(owner);
  }
}
