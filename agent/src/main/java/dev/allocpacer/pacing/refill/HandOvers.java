package dev.allocpacer.pacing.refill;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.Owners;
import dev.allocpacer.pacing.thread.Part;
import dev.allocpacer.pacing.thread.SharedTask;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.threads.Host;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Makes work follow its request to other threads. When a request hands an object to a pool, the
 * request becomes a {@link SharedTask} and the object is noted as its own. The task that later
 * begins with that object is a piece of the request, for as long as the request lasts.
 *
 * <p>Only a request with a route is followed. A plain job may be a server's selector or a batch's
 * coordinator, and all that it starts would then be one task that never queues.
 */
public final class HandOvers {
  private final Host host;
  private final HeavyTasks heavyTasks;

  /** The work that has been handed over, and the requests that a framework will come back to. */
  private final Owners pieces;

  private final Owners resumable;

  /** While these are 0, no task that begins needs to be looked up. */
  private final AtomicInteger open = new AtomicInteger();

  private final AtomicInteger openResumable = new AtomicInteger();

  public HandOvers(Host host, HeavyTasks heavyTasks) {
    this.host = host;
    this.heavyTasks = heavyTasks;
    pieces = new Owners(host.nanoTime());
    resumable = new Owners(host.nanoTime());
  }

  /** Loads what a hand-over uses, so that no application thread has to. */
  public static void warmUp() {
    try {
      for (Class<?> type : new Class<?>[] {SharedTask.class, Owners.Entry.class, Answer.class}) {
        MethodHandles.lookup().ensureInitialized(type);
      }
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /**
   * Takes work that a thread gives to the pool with this identity hash, or to no pool. Work that a
   * request has suspended stays that request's, whoever then gives it to a pool.
   */
  void handOver(ThreadState state, Object work, int pool) {
    Owners.Entry earlier = open.get() > 0 ? pieces.find(work) : null;
    Owners.Entry suspended =
        earlier != null && earlier.pool() == Owners.NO_POOL ? pieces.take(work) : null;
    SharedTask shared = suspended != null ? suspended.owner() : share(state);
    if (shared != null) {
      long nowNanos = host.nanoTime();
      if (!shared.isStream(nowNanos)) {
        pieces.put(work, shared, pool, nowNanos);
      }
    }
  }

  void fork(ThreadState state, Object task) {
    if (state.visit().route() != null && state.part().takeFork()) {
      ForkJoinPool pool = ForkJoinTask.getPool();
      handOver(
          state, task, System.identityHashCode(pool != null ? pool : ForkJoinPool.commonPool()));
    }
  }

  /** Returns the request that the thread is in, shared from now on, or null if it is in none. */
  private @Nullable SharedTask share(ThreadState state) {
    Part part = state.part();
    RouteAccount route = state.visit().route();
    if (route == null || part.shared() != null) {
      return part.open();
    }
    Task task = state.tasks().holder();
    Task named = state.tasks().requestOrJob();
    Identity identity = state.lastIdentity();
    // A scope with a place of its own in the queue could not share that place with the pieces.
    if (!part.mayShare()
        || identity == null
        || named == null
        || !state.visit().endsWith(named)
        || !named.holder().equals(task)) {
      return null;
    }
    SharedTask shared = new SharedTask(named, route, identity, host.nanoTime());
    part.found(shared, task, state.bytes(state.counter()));
    open.incrementAndGet();
    moveClaim(task, shared);
    return shared;
  }

  /** A part keeps no place of its own, though the controller may just have given it one. */
  private void moveClaim(Task task, SharedTask shared) {
    Claim own = task.takeOwnClaim();
    if (own != null) {
      heavyTasks.move(own, shared);
    }
  }

  /** Tells whether an object that is about to run belongs to a request. */
  boolean isHanded(Object work) {
    return open.get() > 0 && pieces.find(work) != null;
  }

  /** Takes a job that has just begun, which may be a piece of a request. */
  void began(ThreadState state, Task job, Object work) {
    if (open.get() > 0) {
      join(state, job, pieces.take(work));
    }
  }

  boolean anyResumable() {
    return openResumable.get() > 0;
  }

  /** Takes a task without a route, which may resume the request with this key. */
  void resume(ThreadState state, Task task, Object key) {
    if (task.equals(state.tasks().holder())) {
      join(state, task, resumable.find(key));
    }
  }

  private void join(ThreadState state, Task task, Owners.@Nullable Entry entry) {
    if (entry == null
        || state.visit().route() != null
        || !state.part().join(entry.owner(), task, entry.pool())) {
      return;
    }
    SharedTask shared = entry.owner();
    moveClaim(task, shared);
    task.setKind(shared.whole().kind());
    state.visit().setRefused(false);
    state.visit().begin(shared.route(), true, task, task.startBytes(), state.waitedNanos());
  }

  /**
   * Keeps the thread's request open after the thread has left it. Returns what must run when the
   * answer is complete, or null if there is no such request or it is kept open already.
   *
   * @param key what the framework will come back with, if anything
   */
  @Nullable Runnable defer(ThreadState state, @Nullable Object key) {
    SharedTask shared = share(state);
    if (shared == null || !state.part().isOwn() || shared.isDeferred()) {
      return null;
    }
    Answer answer = new Answer(shared, key != null);
    if (key != null) {
      resumable.put(key, shared, Owners.NO_POOL, host.nanoTime());
    }
    // Last, so that a full heap cannot leave it waiting for an answer that nobody will report.
    shared.defer();
    openResumable.addAndGet(key != null ? 1 : 0);
    return answer;
  }

  /** A framework runs it on any thread, outside the hook, and perhaps more than once. */
  private final class Answer implements Runnable {
    private final SharedTask shared;
    private boolean hasKey;

    Answer(SharedTask shared, boolean hasKey) {
      this.shared = shared;
      this.hasKey = hasKey;
    }

    @Override
    public void run() {
      try {
        synchronized (this) {
          openResumable.addAndGet(hasKey ? -1 : 0);
          hasKey = false;
        }
        if (shared.answer()) {
          end(shared);
        }
      } catch (StackOverflowError | OutOfMemoryError exhausted) {
        // The application's condition. The queue drops a request that never ends.
      }
    }
  }

  /** Called before each refill. A piece that has outlived its request is a task of its own. */
  void refilling(ThreadState state) {
    Part part = state.part();
    SharedTask shared = part.shared();
    Task task = part.task();
    if (shared == null || task == null) {
      return;
    }
    if (!shared.isOpen() && !part.isOwn()) {
      leave(state, state.bytes(state.counter()));
      state.visit().leave();
      return;
    }
    moveClaim(task, shared);
    // One error ends a request. Its own thread must be able to answer for a piece that got it.
    if (part.isOwn() && shared.wasAborted()) {
      task.noteAborted();
    }
  }

  /** Takes the thread out of its request, which ends if that was the last thing to keep it open. */
  void leave(ThreadState state, long threadBytes) {
    Part part = state.part();
    SharedTask shared = part.shared();
    Task task = part.task();
    if (shared == null || task == null) {
      return;
    }
    boolean own = part.isOwn();
    boolean heavy = part.taskBytes(task, threadBytes) > heavyTasks.heavyBytes();
    if (shared.isOpen()) {
      moveClaim(task, shared);
    }
    part.leave(threadBytes);
    boolean ends = own && shared.leaveOwnThread(state.visit(), state.tasks().current().kind());
    if (ends) {
      end(shared);
    } else if (heavy && shared.isOpen() && shared.whole().claim() == null) {
      // While the sites are disarmed, small pieces add up here alone.
      heavyTasks.add(shared, shared.whole().kind(), Claim.Stage.INSIDE, 0);
    }
  }

  private void end(SharedTask shared) {
    open.decrementAndGet();
    Claim claim = shared.whole().claim();
    int kind = shared.whole().kind();
    long bytes = shared.close();
    boolean heavy = bytes > heavyTasks.heavyBytes();
    long heldBytes = heavy ? (long) (heavyTasks.kinds().knownSurvival(kind) * bytes) : 0;
    if (claim != null) {
      heldBytes = heavyTasks.peakBytes(claim, bytes);
      heavyTasks.end(claim, bytes);
    } else if (heavy) {
      heavyTasks.kinds().countHeavyRun(kind);
    }
    if (!heavy && !shared.wasRefused()) {
      heavyTasks.kinds().countLightRun(kind);
    }
    shared.record(heldBytes);
  }

  /** Tells whether a piece must leave its thread to work that stands behind it in the pool. */
  public boolean holdsUpPool(ThreadState state) {
    int pool = state.part().pool();
    return pool != Owners.NO_POOL && pieces.isWanted(pool, heavyTasks.kinds(), host.nanoTime());
  }
}
