package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.task.Task;
import org.jspecify.annotations.Nullable;

/**
 * A thread's part in a {@link SharedTask}. Each thread reuses one. That task's monitor guards the
 * links and the counts, and the rest is the thread's own.
 */
public final class Part {
  /** Bounds what following costs a computation that forks millions of times. */
  private static final int MAX_FORKS = 256;

  private final ThreadState thread;

  private volatile @Nullable SharedTask shared;
  private @Nullable Task task;
  private boolean own;
  private int pool;
  private int forks;
  private boolean mayShare;
  private boolean starting;
  private @Nullable Object handed;

  private @Nullable Part previous;
  private @Nullable Part next;
  private long countedBytes;
  private long countedWaitNanos;
  private long countedCpuNanos;

  Part(ThreadState thread) {
    this.thread = thread;
  }

  /** Returns the request that the thread has joined, which may have ended since. */
  public @Nullable SharedTask shared() {
    return shared;
  }

  /** Returns that request unless it has ended. Any thread may ask. */
  public @Nullable SharedTask open() {
    SharedTask joined = shared;
    return joined != null && joined.isOpen() ? joined : null;
  }

  /** Returns the thread's task that is this part. */
  public @Nullable Task task() {
    return task;
  }

  /** Tells whether this is the thread on which the request began. */
  public boolean isOwn() {
    return shared != null && own;
  }

  /** Returns the identity hash of the pool that this piece was handed to, if any. */
  public int pool() {
    return shared == null ? Owners.NO_POOL : pool;
  }

  /** Makes the thread's request, with all that it has done so far, the first part of a new one. */
  public void found(SharedTask of, Task request, long threadBytes) {
    countedBytes = threadBytes - thread.visit().bytes(threadBytes);
    countedWaitNanos = thread.waitedNanos() - thread.visit().waitedNanos(thread.waitedNanos());
    link(of, request, true, Owners.NO_POOL);
  }

  /** Makes a task that has just begun a piece of a request. Returns false if that has ended. */
  public boolean join(SharedTask of, Task piece, int inPool) {
    countedBytes = piece.startBytes();
    countedWaitNanos = thread.waitedNanos();
    return link(of, piece, false, inPool);
  }

  private boolean link(SharedTask of, Task as, boolean isOwn, int inPool) {
    if (!of.add(this)) {
      return false;
    }
    task = as;
    own = isOwn;
    pool = inPool;
    forks = 0;
    as.setWhole(of.whole());
    return true;
  }

  /**
   * Takes all that the thread has allocated, and returns the bytes by which its task is judged: the
   * whole request's, if it is part of one. Any thread may ask.
   */
  public long taskBytes(Task current, long threadBytes) {
    SharedTask joined = open();
    return joined == null ? current.bytes(threadBytes) : joined.count(this, threadBytes);
  }

  /** The thread's task, if it goes on, is then one of its own. */
  public void leave(long threadBytes) {
    SharedTask joined = shared;
    Task left = task;
    if (joined != null && left != null) {
      joined.remove(this, threadBytes, left.wasAborted());
      left.setWhole(null);
    }
    task = null;
  }

  /** Counts a fork, and returns whether it is still followed. */
  public boolean takeFork() {
    return shared == null || ++forks <= MAX_FORKS;
  }

  /** Takes whether the thread's route is a request's, whose work is followed to other threads. */
  public void setMayShare(boolean may) {
    mayShare = may;
  }

  public boolean mayShare() {
    return mayShare;
  }

  /** Takes whether the thread is about to start a virtual thread. */
  public void setStarting(boolean starts) {
    starting = starts;
  }

  public boolean isStarting() {
    return starting;
  }

  /** Takes the work whose return ends the thread's job, where no pool will say so. */
  public void setHanded(@Nullable Object work) {
    handed = work;
  }

  @SuppressWarnings("ReferenceEquality") // The application's own equals must not run.
  public boolean isHanded(Object work) {
    return handed == work;
  }

  ThreadState thread() {
    return thread;
  }

  @Nullable Part next() {
    return next;
  }

  boolean isLinkedTo(SharedTask request) {
    return request.equals(shared);
  }

  void linkBefore(@Nullable Part first, SharedTask request) {
    shared = request;
    countedCpuNanos = 0;
    previous = null;
    next = first;
    if (first != null) {
      first.previous = this;
    }
  }

  /** Takes the first of the list, and returns the first of what remains. */
  @Nullable Part unlinkFrom(@Nullable Part first) {
    shared = null;
    Part before = previous;
    Part after = next;
    previous = null;
    next = null;
    if (after != null) {
      after.previous = before;
    }
    if (before == null) {
      return after;
    }
    before.next = after;
    return first;
  }

  long takeNewBytes(long threadBytes) {
    long more = Math.max(0, threadBytes - countedBytes);
    countedBytes += more;
    return more;
  }

  long takeNewCpuNanos() {
    long before = countedCpuNanos;
    countedCpuNanos = thread.cpuNanos();
    return before == 0 ? 0 : Math.max(0, countedCpuNanos - before);
  }

  long takeNewWaitNanos() {
    long more = thread.waitedNanos() - countedWaitNanos;
    countedWaitNanos += more;
    return more;
  }
}
