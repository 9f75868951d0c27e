package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.snapshot.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The route that a thread is in, from its naming to the end of the task that it names. Inner scopes
 * count towards it. Its thread writes it, and reports read the volatile fields.
 */
public final class RouteVisit {
  private volatile @Nullable RouteAccount route;
  private volatile long startBytes;
  private volatile long startWaitedNanos;
  private volatile long peakHeldBytes;
  private volatile boolean refused;

  private @Nullable Task task;
  private boolean exact;
  private boolean aborted;

  /** Takes the thread's bytes when the task began, and all its waiting so far. */
  public void begin(RouteAccount of, boolean isExact, Task named, long bytes, long waitedNanos) {
    if (route == null) {
      task = named;
      startBytes = bytes;
      startWaitedNanos = waitedNanos;
      peakHeldBytes = 0;
      aborted = false;
    }
    exact = isExact;
    route = of;
  }

  public @Nullable RouteAccount route() {
    return route;
  }

  /** The first name stands, as in a forward, unless a framework behind a catch-all knows better. */
  public boolean takesName(boolean isExact) {
    return route == null || (isExact && !exact);
  }

  @SuppressWarnings("ReferenceEquality") // Tasks are told apart by identity.
  public boolean endsWith(Task ending) {
    return task == ending;
  }

  public long bytes(long threadBytes) {
    return Math.max(0, threadBytes - startBytes);
  }

  public long waitedNanos(long threadWaitedNanos) {
    return threadWaitedNanos - startWaitedNanos;
  }

  /** Takes any task within it that is about to end, with the most that it has held. */
  public void include(Task ending, long heldBytes) {
    if (heldBytes > peakHeldBytes) {
      peakHeldBytes = heldBytes;
    }
    aborted |= ending.wasAborted();
  }

  /** It stays set until the next request, since the server has yet to send the answer. */
  public void setRefused(boolean isRefused) {
    if (refused != isRefused) {
      refused = isRefused;
    }
  }

  public boolean isRefused() {
    return refused;
  }

  long peakHeldBytes() {
    return peakHeldBytes;
  }

  /** Ends a part of a request, which is counted as a whole when it ends. */
  public void leave() {
    route = null;
    task = null;
  }

  public void end(long threadBytes, long threadWaitedNanos) {
    RouteAccount ended = route;
    route = null;
    task = null;

    if (ended != null && !refused) {
      ended.ended(bytes(threadBytes), peakHeldBytes, waitedNanos(threadWaitedNanos), aborted);
    }
  }

  /** Adds the task so far, since in an incident the guilty ones may never end. */
  public void report(ThreadState state, List<Route> into) {
    if (route == null || !state.isAlive()) {
      return;
    }
    SharedTask shared = state.part().shared();
    if (shared != null) {
      shared.report(into);
      return;
    }
    // Read first, so that a next task on the same thread cannot seem to have this one's bytes.
    long threadBytes = state.observedBytes();
    long threadWaitedNanos = state.waitedNanos();
    RouteAccount current = route;
    if (current != null && !refused) {
      long bytes = bytes(threadBytes);
      long held = Math.max(peakHeldBytes, state.tasks().holder().peakHeldBytes());
      double waitedMillis = Math.max(0, waitedNanos(threadWaitedNanos)) / 1e6;
      into.add(new Route(current.name(), 1, bytes, bytes, held, waitedMillis, 0, 0));
    }
  }
}
