package dev.allocpacer.agent;

import dev.allocpacer.agent.LifeCycle.State;
import dev.allocpacer.log.Faults;
import java.time.Duration;

/** Runs the steps of the start, each when the heap has room, and again if it filled meanwhile. */
final class StartSteps {
  /** How soon a step that waits for room notices the JVM's exit. */
  private static final Duration LOOK = Duration.ofMillis(100);

  /** In their order. They are no lambdas, because linking one needs heap outside its step. */
  enum Step {
    PACER,
    RECORDERS,
    LISTENERS
  }

  /** Does a step. After it has thrown, it may be asked for the same step again. */
  interface Performer {
    void perform(Step step);
  }

  private final LifeCycle life;
  private final Performer performer;

  /** Call it while the heap has room. */
  StartSteps(LifeCycle life, Performer performer) {
    this.performer = performer;
    this.life = life;
    FreeHeap.prepare();
    Faults.prepare();
  }

  /** Returns false if the agent or the JVM ended before there was room. */
  boolean run(Step step) {
    while (awaitRoom()) {
      try {
        performer.perform(step);
        return true;
      } catch (RuntimeException | Error fault) {
        if (!Faults.isFullHeap(fault) || life.jvmExits()) {
          throw fault;
        }
        FreeHeap.pause(LOOK.toNanos());
      }
    }
    return false;
  }

  /** Returns false if the agent or the JVM ended first. */
  boolean awaitRoom() {
    while (!life.hasReached(State.ENDED)) {
      if (FreeHeap.awaitRoom(LOOK)) {
        return true;
      } else if (life.jvmExits()) {
        // What the application held may be garbage by now, and nobody else will collect it.
        System.gc();
        return FreeHeap.awaitRoom(LOOK);
      }
    }
    return false;
  }
}
