package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.task.Task;
import org.jspecify.annotations.Nullable;

/** The tasks that one thread is in: a job, and within it a request and scopes, in any order. */
public final class TaskStack {
  private final Task job = new Task();
  private @Nullable Task request;
  private Task current = job;

  /** The current task's, for the controller to read. */
  private volatile Task holder = job;

  private int requestDepth;
  private int pieceDepth;
  private boolean betweenJobs;
  private boolean jobFromQueue;
  private boolean jobIsThread;
  private int detours;

  public Task current() {
    return current;
  }

  /** Returns the task that the thread's memory counts towards. Any thread may ask. */
  public Task holder() {
    return holder;
  }

  @SuppressWarnings("ReferenceEquality") // A thread has one job.
  public boolean isInJobAlone() {
    return current == job;
  }

  /** Begins the outermost task anew. The inner ones must have ended. */
  public void beginJob(long threadBytes, int kind, boolean willEnd) {
    job.begin(threadBytes, kind, willEnd, null);
    jobFromQueue = false;
    jobIsThread = false;
  }

  /** Takes whether the thread is in its pool's own code, which will say when a job begins. */
  public void setBetweenJobs(boolean between) {
    betweenJobs = between;
  }

  public boolean isBetweenJobs() {
    return betweenJobs;
  }

  /** Notes that the job which has just begun is an element that the thread's own loop took. */
  public void noteJobFromQueue() {
    jobFromQueue = true;
    detours = 0;
  }

  /** Notes that the job which has just begun is all that a platform thread does, as a guess. */
  public void noteJobIsThread() {
    jobIsThread = true;
  }

  /** Tells whether the thread is in no task that it is known to have. */
  public boolean isOutsideTasks() {
    return isInJobAlone() && (!job.wasBegun() || jobIsThread);
  }

  public boolean isJobFromQueue() {
    return jobFromQueue;
  }

  /** Takes a visit to another queue than the job's, and returns how many the job has made. */
  public int addDetour() {
    return ++detours;
  }

  public void push(Task inner, long threadBytes, int kind) {
    inner.begin(threadBytes, kind, true, current);
    current = inner;
    holder = inner.holder();
  }

  /** Ends the current task. */
  public void pop(long threadBytes) {
    Task around = current.end(threadBytes);
    if (around != null) {
      current = around;
      holder = around.holder();
    }
  }

  /** Returns the task for a request that is within no other, and otherwise null. */
  public @Nullable Task enterRequest() {
    if (requestDepth++ > 0) {
      return null;
    }
    // The last one is still in use only if its end was missed.
    request = request == null || request.wasBegun() ? new Task() : request;
    return request;
  }

  /** Returns the task of the outermost request if that has now ended, and otherwise null. */
  public @Nullable Task leaveRequest() {
    return requestDepth > 0 && --requestDepth == 0 ? request : null;
  }

  /** Returns the open request, or else the job if that has a beginning, or else null. */
  public @Nullable Task requestOrJob() {
    return request != null && request.wasBegun() ? request : job.wasBegun() ? job : null;
  }

  /** Returns whether a fork-join task that begins is within no other. */
  public boolean enterPiece() {
    return pieceDepth++ == 0;
  }

  public boolean leavePiece() {
    return pieceDepth > 0 && --pieceDepth == 0;
  }

  /** Forgets the requests and pieces whose ends were missed, as when the stack overflowed. */
  public void forgetDepths() {
    requestDepth = 0;
    pieceDepth = 0;
  }
}
