package dev.allocpacer.pacing.refill;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.Inbox;
import dev.allocpacer.pacing.thread.TaskStack;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.threads.Host;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Follows threads to their blocking queues while the sites are armed. For a thread with a loop of
 * its own, each element is a task. A pool's thread only shows where its jobs come from.
 */
public final class QueueCalls {
  private static final int SLOTS = 1024;

  /**
   * A light task that goes to other queues this often, and never back, has moved on from its own.
   */
  private static final int MAX_DETOURS = 16;

  private final Host host;
  private final Boundaries boundaries;
  private final Announcements announcements;

  /** For each queue, its hash and the last thread to take from it. A lost update costs one take. */
  private final long[] takers = new long[SLOTS];

  public QueueCalls(Host host, Boundaries boundaries, Announcements announcements) {
    this.host = host;
    this.boundaries = boundaries;
    this.announcements = announcements;
  }

  void taking(ThreadState state, @Nullable Object subject) {
    Inbox inbox = state.inbox();
    TaskStack tasks = state.tasks();
    if (state.isVirtual() || !(subject instanceof BlockingQueue<?> queue)) {
      return;
    }
    if (!asksForWork(tasks, inbox.isAt(queue))) {
      inbox.setAsked(null);
      return;
    }
    AllocPacerHook.awaitTaking(state.id(), false);
    boolean ran = tasks.current().wasBegun() || tasks.isBetweenJobs();
    boundaries.finishJob(state);
    if (ran && inbox.isAlone() && inbox.isAt(queue)) {
      long bytes = inbox.bytesSinceTake(tasks.current().startBytes());
      inbox.finished(announcements.isLight(bytes), host.nanoTime());
    }
    inbox.setAsked(queue);
  }

  /** A task that borrows a connection or reads its input from a queue goes on. */
  private static boolean asksForWork(TaskStack tasks, boolean usualQueue) {
    Task job = tasks.current();
    if (!tasks.isInJobAlone()) {
      return false;
    }
    // A pool's job that has been given up as endless is a loop too.
    return !job.willEnd()
        || (tasks.isJobFromQueue()
            && (usualQueue || (!job.isHeavy() && tasks.addDetour() > MAX_DETOURS)));
  }

  void taken(ThreadState state, @Nullable Object element) {
    BlockingQueue<?> queue = state.inbox().takeAsked();
    TaskStack tasks = state.tasks();
    if (queue == null || element == null || !tasks.isInJobAlone() || tasks.current().willEnd()) {
      return;
    }
    // An idle thread allocates nothing, so its bytes are those at the end of its last job.
    state.inbox().took(queue, takeOver(queue, state.id()), tasks.current().startBytes());
    if (!tasks.isBetweenJobs()) {
      boundaries.startJob(state, element);
      tasks.noteJobFromQueue();
      AllocPacerHook.awaitTaking(state.id(), tasks.current().wasBegun());
    }
  }

  /** Returns whether another thread was the last to take from the queue. */
  private boolean takeOver(BlockingQueue<?> queue, long threadId) {
    int hash = System.identityHashCode(queue);
    long own = (long) hash << Integer.SIZE | (threadId & Integer.MAX_VALUE);
    long last = takers[hash & (SLOTS - 1)];
    if (last == own) {
      return false;
    }
    takers[hash & (SLOTS - 1)] = own;
    return (int) (last >>> Integer.SIZE) == hash;
  }
}
