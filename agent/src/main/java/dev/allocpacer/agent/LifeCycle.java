package dev.allocpacer.agent;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How far one agent has come. Any thread may read it or wait for it. */
final class LifeCycle {
  /** An agent only moves down this list, and may go to the end from anywhere. */
  enum State {
    /** The loading thread installs the transformer, while the command thread builds the pacer. */
    LOADING,
    /** The application runs, and the command thread starts the pacer and the recorders. */
    STARTING,
    /** It paces and can report, but has opened no file or port yet. */
    PACING,
    /** It also publishes its state, serves commands from files, and listens for scrapes. */
    SERVING,
    /** By a detach, the JVM's exit or a start that failed. */
    ENDED
  }

  private volatile State state = State.LOADING;
  private volatile @Nullable String failure;
  private volatile boolean jvmExits;

  /** Returns false, and changes nothing, if the agent is that far already. */
  synchronized boolean advanceTo(State next) {
    if (hasReached(next)) {
      return false;
    }
    state = next;
    notifyAll();
    return true;
  }

  boolean hasReached(State wanted) {
    return state.compareTo(wanted) >= 0;
  }

  /** Returns whether the agent came at least that far in time. Interrupts do not end the wait. */
  synchronized boolean await(State wanted, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    boolean interrupted = false;
    for (long left; !hasReached(wanted) && (left = deadline - System.nanoTime()) > 0; ) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return hasReached(wanted);
  }

  /** Records why the agent cannot go on. The command thread then ends it. */
  void fail(String why) {
    failure = why;
  }

  @Nullable String failure() {
    return failure;
  }

  /** The exit is no state: a start that it overtakes goes on until a report can be written. */
  void noteJvmExit() {
    jvmExits = true;
  }

  boolean jvmExits() {
    return jvmExits;
  }
}
