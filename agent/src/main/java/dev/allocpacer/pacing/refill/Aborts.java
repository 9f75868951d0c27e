package dev.allocpacer.pacing.refill;

import dev.allocpacer.hook.AllocPacerRuntime;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.queue.Peaks;
import dev.allocpacer.pacing.safety.StackCheck;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.OpenScope;
import dev.allocpacer.pacing.thread.ThreadState;

/** Ends a task that alone would exhaust the heap, at a place where it could have waited. */
public final class Aborts {
  private final Peaks peaks;
  private final long maxHeapBytes;
  private final StackCheck stack;
  private final Log log;

  public Aborts(Peaks peaks, long maxHeapBytes, StackCheck stack, Log log) {
    this.peaks = peaks;
    this.maxHeapBytes = maxHeapBytes;
    this.stack = stack;
    this.log = log;
  }

  /** Takes the size of the allocation that is about to be made, and throws if it must not be. */
  void check(ThreadState state, Identity identity, long siteBytes) {
    Task task = state.tasks().holder();
    // Whether a smaller array fits only the collector can tell, and it fails no other task for it.
    boolean array = siteBytes > maxHeapBytes && task.wasBegun();
    OpenScope scope = state.scope();
    if (!identity.isAbortable()
        || !(array || task.mustAbort())
        || (scope != null && scope.forbidsWaiting())
        || stack.look(false).isUnsafe()) {
      return;
    }
    task.noteAborted();
    long bytes = array ? siteBytes : task.peakHeldBytes();
    peaks.noteAborted(identity.ownerName(), bytes);
    // The build compiles this to a builder: linking a concatenation takes memory that may not be
    // there.
    String why =
        "a task of "
            + identity.ownerName()
            + (array ? ", which asked for an array of " : ", which holds about ")
            + (bytes >> 20)
            + " MB and would exhaust the heap";
    boolean enforced = identity.rules().enforced();
    log.warn((enforced ? "aborted " : "would have aborted ").concat(why));
    if (enforced) {
      throw new OutOfMemoryError(AllocPacerRuntime.ABORT_PREFIX.concat(" aborted ").concat(why));
    }
  }
}
