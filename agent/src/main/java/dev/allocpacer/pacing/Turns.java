package dev.allocpacer.pacing;

import dev.allocpacer.policy.Allowance;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets a few heavy tasks run at a time, the oldest first, while the others wait near their start,
 * where they hold little memory and few locks. No method allocates.
 */
final class Turns {
  private static final int CAPACITY = 256;

  /** A task that has not refilled for this many ticks is blocked elsewhere and frees its turn. */
  private static final int IDLE_TICKS = 5;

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
  private int count;
  private double roomBytes;
  private volatile int turns = Allowance.ANY_NUMBER;

  boolean inForce() {
    return turns != Allowance.ANY_NUMBER;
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

  /** Takes the controller's decision, and returns whether any task waits for a turn. */
  synchronized boolean tick(Allowance allowance, long nowNanos, long maxDelayNanos) {
    turns = allowance.turns;
    roomBytes = allowance.taskRoomBytes;
    for (int i = count - 1; i >= 0; i--) {
      ThreadState state = Objects.requireNonNull(tasks[i]);
      int progress = state.task.progress;
      boolean moving = progress != progressSeen[i] || state.waiting;
      progressSeen[i] = progress;
      idleTicks[i] = moving ? 0 : idleTicks[i] + 1;
      if (!inForce() || (nowNanos - sinceNanos[i]) / LONG_RUNNING_DELAYS > maxDelayNanos) {
        state.task.turn = Task.Turn.ADMITTED;
        remove(i);
      }
    }
    return admit();
  }

  private boolean admit() {
    int running = 0;
    for (int i = 0; i < count; i++) {
      boolean admitted = Objects.requireNonNull(tasks[i]).task.turn == Task.Turn.ADMITTED;
      running += admitted && idleTicks[i] < IDLE_TICKS ? 1 : 0;
    }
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
