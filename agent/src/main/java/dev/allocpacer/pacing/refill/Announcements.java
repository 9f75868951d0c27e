package dev.allocpacer.pacing.refill;

import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.queue.Claim.Stage;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.queue.Kinds;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.SharedTask;
import dev.allocpacer.pacing.thread.TaskRunner;
import dev.allocpacer.pacing.thread.ThreadState;

/** Tells the queue of a thread's heavy tasks, and counts the light and heavy runs of each kind. */
public final class Announcements {
  private final HeavyTasks heavyTasks;
  private final Kinds kinds;
  private final long heavyBytes;

  public Announcements(HeavyTasks heavyTasks) {
    this.heavyTasks = heavyTasks;
    kinds = heavyTasks.kinds();
    heavyBytes = heavyTasks.heavyBytes();
  }

  /** Takes a task that is not yet heavy, and returns whether it must wait at the entrance. */
  boolean atEntrance(ThreadState state, Task task) {
    Stage entrance = heavyTasks.entrance();
    if (entrance != null && mayEnter(task) && task.takeFirstEntrance()) {
      add(state, task, entrance, 0);
    }
    return task.mustQueue();
  }

  /** Takes a request that may be shed, and returns whether it must wait or be refused. */
  boolean beforeRefusal(ThreadState state, Task task) {
    if (mayEnter(task)) {
      add(state, task, Stage.REFUSABLE, 0);
    }
    return task.isRefusable();
  }

  private boolean mayEnter(Task task) {
    return task.holder().claim() == null && isOfHeavyKind(task);
  }

  boolean isOfHeavyKind(Task task) {
    return kinds.isHeavy(task.kind());
  }

  /** Returns the most credit with which a task is seen soon after it has turned heavy. */
  long maxCreditBytes() {
    return heavyBytes / 2;
  }

  /** Takes a job that serves requests. Its next one may be light, however heavy this one gets. */
  void servesRequests(Task job) {
    kinds.markMixed(job.kind());
  }

  /** Gives a task the kind of its route. The kind that it began with must not queue the next. */
  void rename(Task task, int kind) {
    if (kind != task.kind()) {
      kinds.markMixed(task.kind());
      task.setKind(kind);
      // One that loads its framework may be heavy before it has a route.
      Claim claim = task.holder().claim();
      if (claim != null) {
        heavyTasks.rename(claim, kind);
      }
    }
  }

  boolean isLight(long taskBytes) {
    return taskBytes <= heavyBytes;
  }

  /** Takes a refill, with the size of the allocation that follows it. */
  void refilled(ThreadState state, long threadBytes, long pendingBytes) {
    Task task = state.tasks().holder();
    if (!task.wasBegun()) {
      return;
    }
    long arrayBytes = isLight(pendingBytes) ? 0 : pendingBytes;
    long taskBytes = state.part().taskBytes(task, threadBytes);
    Claim claim = task.claim();
    if (claim == null && arrayBytes == 0 && isLight(taskBytes)) {
      // Tasks that began together learn their kind from the first ones to grow.
      atEntrance(state, task);
    } else if (claim == null
        || ((arrayBytes > 0 || claim.isStale(taskBytes))
            && !heavyTasks.update(claim, arrayBytes))) {
      add(state, task, Stage.INSIDE, arrayBytes);
    }
  }

  /** Returns the most that a task has held, or 0 if it is light or nothing is known. */
  long peakHeldBytes(Task task, long threadBytes) {
    Claim claim = task.claim();
    long bytes = task.bytes(threadBytes);
    if (claim != null) {
      return heavyTasks.peakBytes(claim, bytes);
    }
    return isLight(bytes) ? 0 : (long) (kinds.knownSurvival(task.kind()) * bytes);
  }

  /** Takes a run of the task's kind that has ended. A claim has counted a heavy one already. */
  void ran(Task task, long taskBytes) {
    Claim claim = task.holder().claim();
    if (isLight(taskBytes)) {
      kinds.countLightRun(task.kind());
    } else if (claim == null) {
      kinds.countHeavyRun(task.kind());
    }
  }

  /** Takes a task that is about to end, and gives up its place if it has one. */
  void ending(Task task, long threadBytes) {
    Claim claim = task.claim();
    if (claim != null) {
      heavyTasks.end(claim, task.bytes(threadBytes));
    }
  }

  private void add(ThreadState state, Task task, Stage stage, long arrayBytes) {
    SharedTask shared = state.part().open();
    heavyTasks.add(
        shared != null ? shared : new TaskRunner(state, task, task.serial()),
        task.kind(),
        stage,
        arrayBytes);
  }
}
