package dev.allocpacer.pacing.refill;

import dev.allocpacer.pacing.signal.Entrance;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.task.TaskKinds;
import dev.allocpacer.pacing.thread.ThreadState;

/**
 * Tells the controller of heavy tasks, as soon as each is known to be one, and learns their kinds.
 */
public final class Announcements {
  /**
   * A light kind's first task looks heavy too, since it loads classes and fills caches. That stays
   * well below this share of the heap.
   */
  private static final double BEYOND_FIRST_RUN_HEAPS = 0.25;

  private final Entrance entrance;
  private final TaskKinds kinds = new TaskKinds();
  private final long heavyBytes;
  private final long beyondFirstRunBytes;

  public Announcements(Entrance entrance, long maxHeapBytes) {
    this.entrance = entrance;
    heavyBytes = (long) (Task.HEAVY_HEAPS * maxHeapBytes);
    beyondFirstRunBytes = (long) (BEYOND_FIRST_RUN_HEAPS * maxHeapBytes);
  }

  boolean areWatched() {
    return entrance.isWatched();
  }

  /** Returns whether a task that is beginning is of a heavy kind, and so may have to queue. */
  boolean began(Task task) {
    task.announceArray(0);
    boolean heavy = !task.holder().isHeavy() && kinds.isAlwaysHeavy(task.kind());
    if (heavy) {
      ask(task, 0);
    }
    return heavy;
  }

  /** Takes a job that serves requests. Its next one may be light, however heavy this one gets. */
  void servesRequests(Task job) {
    kinds.noteLight(job.kind());
  }

  /** Gives a task the kind of its route. The kind that it began with must not queue the next. */
  void rename(Task task, int kind) {
    kinds.noteLight(task.kind());
    task.setKind(kind);
    // One that loads its framework may be heavy before it has a route.
    if (task.hasAsked()) {
      kinds.noteHeavy(kind);
    }
  }

  boolean isLight(long taskBytes) {
    return taskBytes <= heavyBytes;
  }

  boolean isOfHeavyKind(Task task) {
    return kinds.isAlwaysHeavy(task.kind());
  }

  void trustAsHeavy(Task task) {
    kinds.trust(task.kind());
  }

  /** Has a task wait for the controller's word. */
  void askForAnswer(Task task) {
    task.ask(false);
    entrance.announce();
  }

  /** Takes a refill, with the size of the allocation that follows it. */
  void refilled(ThreadState state, long threadBytes, long pendingBytes) {
    Task task = state.tasks().holder();
    if (!task.willEnd()) {
      return;
    }
    boolean heavyArray = pendingBytes > heavyBytes;
    task.announceArray(heavyArray ? pendingBytes : 0);
    boolean heavy = heavyArray || task.bytes(threadBytes) > heavyBytes;
    if (heavy && !task.hasAsked()) {
      kinds.noteHeavy(task.kind());
    }
    // Those that began together learn their kind from the first ones to grow.
    if (heavyArray || (!task.hasAsked() && (heavy || kinds.isAlwaysHeavy(task.kind())))) {
      ask(task, task.arrayBytes());
    }
  }

  /** Takes a task that is about to end. Returns whether the controller should hear of that. */
  boolean ending(Task task, long taskBytes) {
    if (isLight(taskBytes)) {
      kinds.noteLight(task.kind());
    } else if (!task.hasAsked()) {
      kinds.noteHeavy(task.kind());
    }
    if (taskBytes > beyondFirstRunBytes) {
      kinds.confirm(task.kind());
    }
    return task.isHeavy();
  }

  void ended() {
    entrance.announce();
  }

  private void ask(Task task, long arrayBytes) {
    task.ask(entrance.hasRoomFor(arrayBytes));
    entrance.announce();
  }
}
