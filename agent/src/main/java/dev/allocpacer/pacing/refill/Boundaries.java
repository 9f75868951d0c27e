package dev.allocpacer.pacing.refill;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.task.WorkNames;
import dev.allocpacer.pacing.thread.Credit;
import dev.allocpacer.pacing.thread.RouteVisit;
import dev.allocpacer.pacing.thread.TaskStack;
import dev.allocpacer.pacing.thread.ThreadState;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends tasks, on their own threads, whether or not the sites are armed. An inner task
 * ends nothing of the outer one's: its place in the queue, its debt and its locks stay.
 */
public final class Boundaries {
  private final ControlState control;
  private final Refills refills;
  private final Announcements announcements;
  private final HandOvers handOvers;

  public Boundaries(
      ControlState control, Refills refills, Announcements announcements, HandOvers handOvers) {
    this.control = control;
    this.refills = refills;
    this.announcements = announcements;
    this.handOvers = handOvers;
  }

  /** Tells whether a virtual thread is worth a state before it has allocated much. */
  boolean followsVirtualThreads() {
    return control.armed() && !control.onlyWatches();
  }

  /** Takes a pool's job, or null if the thread has found none. */
  void beginJob(ThreadState state, @Nullable Object work) {
    endJob(state);
    if (work != null) {
      state.tasks().setBetweenJobs(false);
      startJob(state, work);
    }
  }

  void endJob(ThreadState state) {
    state.tasks().forgetDepths();
    state.tasks().setBetweenJobs(true);
    finishJob(state);
  }

  void beginPiece(ThreadState state, Object piece) {
    if (state.tasks().enterPiece() && state.tasks().isInJobAlone()) {
      startJob(state, piece);
    }
  }

  void endPiece(ThreadState state) {
    if (state.tasks().leavePiece()) {
      finishJob(state);
    }
  }

  /** On a thread that has no jobs, work that a request has handed over is one. */
  void beginHanded(ThreadState state, Object work) {
    if (state.tasks().isOutsideTasks()
        && state.visit().route() == null
        && handOvers.isHanded(work)) {
      finishJob(state);
      state.part().setHanded(work);
      startJob(state, work);
    }
  }

  void endHanded(ThreadState state, Object work) {
    if (state.part().isHanded(work)) {
      state.part().setHanded(null);
      finishJob(state);
    }
  }

  /** A thread is one task if it is virtual, or if others of its pool have come and gone. */
  void beginThread(ThreadState state, Object work) {
    if (state.isVirtual()) {
      startJob(state, work, state.thread());
    } else if (refills.identify(state).pool().tasks().threadsEnd()) {
      startJob(state, work);
      state.tasks().noteJobIsThread();
    }
  }

  void endThread(ThreadState state) {
    refills.close(state);
    if (state.tasks().isJobFromQueue()) {
      AllocPacerHook.awaitTaking(state.id(), false);
    }
    endJob(state);
    refills.identify(state).pool().tasks().threadEnded();
  }

  void beginRequest(ThreadState state, @Nullable Object request) {
    state.visit().setRefused(state.visit().isRefused() && state.visit().route() != null);
    Task task = state.tasks().enterRequest();
    if (task != null) {
      if (state.tasks().isInJobAlone()) {
        leaveOtherRequest(state);
        state.locks().beginTask();
        announcements.servesRequests(state.tasks().current());
      }
      beginInner(state, task, request);
    }
  }

  /** A server may hand a connection on from within one request, and then serve the next. */
  private void leaveOtherRequest(ThreadState state) {
    if (state.part().shared() != null && !state.part().isOwn()) {
      long threadBytes = state.bytes(state.counter());
      handOvers.leave(state, threadBytes);
      state.visit().leave();
      Task job = state.tasks().current();
      announcements.ending(job, threadBytes);
      job.restart(threadBytes);
    }
  }

  void endRequest(ThreadState state) {
    Task task = state.tasks().leaveRequest();
    if (task != null && task.wasBegun()) {
      endInner(state, task);
      restartServingJob(state);
    }
  }

  /**
   * What a server's job has allocated was for the request that has ended. Counted on, it would make
   * the job heavy, and the connection's next requests would share its place and skip the queue.
   */
  private void restartServingJob(ThreadState state) {
    Task job = state.tasks().current();
    if (state.tasks().isInJobAlone() && job.wasBegun() && state.visit().route() == null) {
      long threadBytes = state.bytes(state.counter());
      announcements.ending(job, threadBytes);
      job.restart(threadBytes);
    }
  }

  /** Begins a request, or a scope that is already the thread's. */
  void beginInner(ThreadState state, Task task, @Nullable Object work) {
    int kind = WorkNames.kindOf(refills.identify(state).account().name(), work);
    state.tasks().push(task, state.bytes(state.counter()), kind);
    queueIfHeavy(state, task);
  }

  /** Ends a request or a scope, with any that were left open within it. */
  @SuppressWarnings("ReferenceEquality") // Tasks are told apart by identity.
  void endInner(ThreadState state, Task task) {
    while (!state.tasks().isInJobAlone()) {
      boolean last = state.tasks().current() == task;
      endCurrent(state);
      if (last) {
        break;
      }
    }
    // Debt that was put off has its last chance, or short tasks under locks would never wait.
    if (state.deferral().isPending()) {
      refills.pay(state);
    }
  }

  void startJob(ThreadState state, Object work) {
    startJob(state, work, work);
  }

  /** Takes the object by which a request would have handed the job over. */
  private void startJob(ThreadState state, Object work, Object handed) {
    Identity identity = refills.identify(state);
    if (identity.isService()) {
      return;
    }
    state.locks().beginTask();
    int kind = WorkNames.kindOf(identity.account().name(), work);
    state.tasks().beginJob(state.bytes(state.counter()), kind, true);
    if (hasLimits() && handOvers.isHanded(handed)) {
      refills.close(state);
    }
    handOvers.began(state, state.tasks().current(), handed);
    queueIfHeavy(state, state.tasks().current());
  }

  /** If so, credit is settled before a route begins, or its limit would pay for earlier tasks. */
  boolean hasLimits() {
    return control.armed() && !control.rules().settings().limits().isEmpty();
  }

  /** Ends the job with all that is open in it. A scope around many jobs stays their account. */
  void finishJob(ThreadState state) {
    TaskStack tasks = state.tasks();
    if (tasks.isInJobAlone() && !tasks.current().wasBegun()) {
      return;
    }
    while (!tasks.isInJobAlone()) {
      endCurrent(state);
    }
    long threadBytes = endCurrent(state);
    tasks.beginJob(threadBytes, Task.NO_KIND, false);
    if (state.deferral().isPending()) {
      refills.pay(state);
    }
    refills.forgive(state);
  }

  void queueIfHeavy(ThreadState state, Task task) {
    if (announcements.atEntrance(state, task)) {
      refills.pay(state);
    }
  }

  private void endRoute(ThreadState state, long threadBytes, boolean shared) {
    try {
      // Short tasks would otherwise leave what they owe to a limit to tasks of other routes.
      if (control.armed() && refills.identify(state).isLimited()) {
        refills.close(state);
        refills.pay(state);
      }
    } finally {
      if (shared) {
        state.visit().leave();
      } else {
        state.visit().end(threadBytes, state.waitedNanos());
      }
    }
  }

  /** Returns all that the thread has allocated. */
  private long endCurrent(ThreadState state) {
    Task task = state.tasks().current();
    long threadBytes = state.bytes(state.counter());
    long taskBytes = task.bytes(threadBytes);
    RouteVisit visit = state.visit();
    boolean endsRoute = visit.endsWith(task);
    if (visit.route() != null) {
      visit.include(task, announcements.peakHeldBytes(task.holder(), threadBytes));
    }
    // A request is judged with its scopes. A refused one says nothing of its kind.
    boolean shared = endsRoute && state.part().shared() != null;
    if (!shared && (!visit.isRefused() || visit.route() == null)) {
      announcements.ran(task, endsRoute ? visit.bytes(threadBytes) : taskBytes);
    }
    boolean waited = task.hasWaited();
    if (shared) {
      handOvers.leave(state, threadBytes);
    }
    announcements.ending(task, threadBytes);
    if (endsRoute) {
      endRoute(state, threadBytes, shared);
    }
    if (control.armed()) {
      // Smaller tasks leave their credit to the next one, and so cost next to nothing.
      if (taskBytes > Credit.MAX_BYTES) {
        refills.close(state);
      }
      // One that has waited may be small only because it gave up.
      if (!task.hadInner() && !waited) {
        refills.identify(state).pool().tasks().taskEnded(taskBytes);
      }
    }
    state.tasks().pop(threadBytes);

    return threadBytes;
  }
}
