package dev.allocpacer.pacing;

import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets a few heavy tasks run at a time, the oldest first, while the others wait near their start,
 * where they hold little memory and few locks. No method allocates.
 */
final class Turns {
  private static final int CAPACITY = 256;

  /** Tasks take turns only if they are large enough for their live data to burden the heap. */
  private static final int HEAVY_HEAP_DIVISOR = 128;

  /** A task that has not refilled for this many ticks is blocked elsewhere and frees its turn. */
  private static final int IDLE_TICKS = 5;

  /** A runnable thread may only be waiting for a processor, so it is given this much longer. */
  private static final int RUNNABLE_PATIENCE = 6;

  /** After this many times max-delay, a task neither waits for a turn nor keeps others waiting. */
  private static final int LONG_RUNNING_DELAYS = 4;

  /** A task starts when there is room for this many times the usual one, up to this much. */
  private static final double PADDING = 1.1;

  private static final double MOST_OF_HEAP = 0.1;

  /** In order of arrival. */
  private final @Nullable ThreadState[] tasks = new ThreadState[CAPACITY];

  private final long[] sinceNanos = new long[CAPACITY];
  private final int[] progressSeen = new int[CAPACITY];
  private final int[] idleTicks = new int[CAPACITY];
  private final double mostExpectedBytes = MOST_OF_HEAP * Runtime.getRuntime().maxMemory();
  private final long heavyBytes = Runtime.getRuntime().maxMemory() / HEAVY_HEAP_DIVISOR;
  private int count;
  private double roomBytes;
  private volatile int turns = Allowance.ANY_NUMBER;

  boolean inForce() {
    return turns != Allowance.ANY_NUMBER;
  }

  boolean isHeavy(double taskBytes) {
    return taskBytes > heavyBytes;
  }

  /** Queues a task that is expected to allocate this much in all. */
  synchronized void join(ThreadState state, double expectedBytes, long nowNanos) {
    if (count == CAPACITY) {
      state.task.turn = Task.Turn.ADMITTED;
      return;
    }
    state.task.turn = Task.Turn.QUEUED;
    tasks[count] = state;
    sinceNanos[count] = nowNanos;
    state.task.expectedBytes = Math.min(mostExpectedBytes, PADDING * expectedBytes);
    idleTicks[count++] = 0;
    admit();
  }

  @SuppressWarnings("ReferenceEquality") // A thread has one state.
  synchronized void leave(ThreadState state) {
    for (int i = 0; i < count; i++) {
      if (tasks[i] == state) {
        remove(i);
        break;
      }
    }
    admit();
  }

  /** Takes the controller's decision, and tells it how the tasks stand. */
  synchronized void tick(Allowance allowance, Demand demand, long nowNanos, long maxDelayNanos) {
    turns = allowance.turns;
    roomBytes = allowance.taskRoomBytes;
    for (int i = count - 1; i >= 0; i--) {
      ThreadState state = Objects.requireNonNull(tasks[i]);
      int progress = state.task.progress;
      boolean moving = progress != progressSeen[i] || state.waiting;
      progressSeen[i] = progress;
      int step = state.thread.getState() == Thread.State.RUNNABLE ? 1 : RUNNABLE_PATIENCE;
      idleTicks[i] = moving ? 0 : idleTicks[i] + step;
      if (!inForce() || (nowNanos - sinceNanos[i]) / LONG_RUNNING_DELAYS > maxDelayNanos) {
        state.task.turn = Task.Turn.ADMITTED;
        remove(i);
      }
    }
    demand.queueing = admit();
    demand.tasksRunning = running();
    demand.taskLacksRoom = demand.queueing && demand.tasksRunning < turns;
  }

  private int running() {
    int running = 0;
    for (int i = 0; i < count; i++) {
      boolean admitted = Objects.requireNonNull(tasks[i]).task.turn == Task.Turn.ADMITTED;
      running += admitted && idleTicks[i] < IDLE_TICKS * RUNNABLE_PATIENCE ? 1 : 0;
    }
    return running;
  }

  /** Returns whether any task still waits for a turn. */
  private boolean admit() {
    int running = running();
    for (int i = 0; i < count; i++) {
      ThreadState state = Objects.requireNonNull(tasks[i]);
      if (state.task.turn == Task.Turn.QUEUED) {
        if (running++ >= turns || state.task.expectedBytes > roomBytes) {
          return true;
        }
        roomBytes -= state.task.expectedBytes;
        state.task.turn = Task.Turn.ADMITTED;
        idleTicks[i] = 0;
      }
    }
    return false;
  }

  private void remove(int index) {
    int after = --count - index;
    System.arraycopy(tasks, index + 1, tasks, index, after);
    System.arraycopy(sinceNanos, index + 1, sinceNanos, index, after);
    System.arraycopy(progressSeen, index + 1, progressSeen, index, after);
    System.arraycopy(idleTicks, index + 1, idleTicks, index, after);
    tasks[count] = null;
  }
}
