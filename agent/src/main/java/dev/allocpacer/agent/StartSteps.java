package dev.allocpacer.agent;

import dev.allocpacer.agent.LifeCycle.State;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.log.Faults;
import java.time.Duration;

/**
 * Runs the steps of the start, each when there is room, and again if the heap filled meanwhile. The
 * start initialises hundreds of the JDK's classes, and one whose initialiser meets a full heap is
 * lost to the application too.
 */
final class StartSteps {
  /** How soon a step that waits for room notices the JVM's exit. */
  private static final Duration LOOK = Duration.ofMillis(100);

  /**
   * A JVM that keeps running out needs its state file most, so the start waits no longer for calm.
   */
  private static final long CALM_PATIENCE_NANOS = 3_000_000_000L;

  /** A forced attach waits this long for room at each step, and then goes on without. */
  private static final long FORCED_PATIENCE_NANOS = 500_000_000;

  /** An application can fill a smaller heap in the fifth of a second that the start takes. */
  private static final long QUICKLY_FILLED_BYTES = 100 << 20;

  /** In their order. They are no lambdas, because linking one needs heap outside its step. */
  enum Step {
    /** It follows the launcher's look at the heap, and builds the check for the others. */
    WATCHDOG,
    PACER,
    RECORDERS,
    /** From here on the steps settle system properties, and so follow main's first lines. */
    FILES,
    FLIGHT_RECORDER,
    FIRST_STATE
  }

  /** Does a step. After it has thrown, it may be asked for the same step again. */
  interface Performer {
    void perform(Step step);

    /** Is called again and again while a step waits for room, and must not allocate. */
    default void watchHeap(FreeMemory memory) {}
  }

  private final LifeCycle life;
  private final Performer performer;
  private final boolean forced;

  /** The time that the steps have spent waiting for a calm heap. */
  private long waitedForCalmNanos;

  /** Call it while the heap has room. */
  StartSteps(LifeCycle life, boolean forced, Performer performer) {
    this.performer = performer;
    this.life = life;
    this.forced = forced;
    FreeMemory.pause(Duration.ZERO.toNanos());
    Faults.prepare();
  }

  /** In such a heap, as much of the start as possible comes before {@code main}. */
  static boolean heapFillsQuickly() {
    return Runtime.getRuntime().maxMemory() < QUICKLY_FILLED_BYTES;
  }

  /** Returns false if the agent or the JVM ended before there was room. */
  boolean run(Step step) {
    while (!life.hasReached(State.ENDED)) {
      try {
        if (step != Step.WATCHDOG && !awaitRoom(step.compareTo(Step.FILES) >= 0)) {
          return false;
        }
        performer.perform(step);
        return true;
      } catch (RuntimeException | Error fault) {
        if (!Faults.isFullHeap(fault) || life.jvmExits()) {
          throw fault;
        }
        FreeMemory.pause(LOOK.toNanos());
      }
    }
    return false;
  }

  /** Pacing and its evidence are the cure for a heap in trouble, so they do not wait for calm. */
  boolean awaitRoom(boolean calm) {
    FreeMemory memory = FreeMemory.ofThisJvm();
    long startNanos = System.nanoTime();
    while (!life.hasReached(State.ENDED)) {
      if (life.jvmExits()) {
        return memory.mayTry();
      } else if (forced && System.nanoTime() - startNanos > FORCED_PATIENCE_NANOS) {
        return true;
      }
      performer.watchHeap(memory);
      if (calm && waitedForCalmNanos < CALM_PATIENCE_NANOS) {
        long lookNanos = System.nanoTime();
        if (memory.ranOutLately()) {
          FreeMemory.pause(LOOK.toNanos());
        } else if (memory.awaitLastingRoom(LOOK) && !memory.ranOutLately()) {
          return true;
        }
        waitedForCalmNanos += System.nanoTime() - lookNanos;
      } else if (memory.awaitRoom(LOOK)) {
        return true;
      }
    }
    return false;
  }
}
