package dev.allocpacer.agent;

import dev.allocpacer.agent.LifeCycle.State;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.rewrite.Hooks;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The thread that gives hooks to the classes that are loaded already, and takes them out again. */
final class Rewriter extends OwnThread {
  private static final Duration LOOK = Duration.ofMillis(50);

  private final Hooks hooks;
  private final PacingStart pacingStart;
  private final Owner owner;
  private @Nullable Adviser adviser;
  private final CountDownLatch firstHooks = new CountDownLatch(1);
  private final CountDownLatch restoring = new CountDownLatch(1);

  /** The agent that the rewriting is for. */
  interface Owner {
    /** Waits until the transformer is installed, and tells whether hooks are still wanted. */
    boolean wantsHooks();

    void rewritingFailed(Throwable fault);

    /** Returns a thread that has not started. */
    Adviser newAdviser();

    /** Takes out what a search for a leak has put into the code. Waits while the heap is full. */
    void removeProbes();
  }

  Rewriter(Hooks hooks, PacingStart pacingStart, Owner owner) {
    super("rewriter");
    this.hooks = hooks;
    this.pacingStart = pacingStart;
    this.owner = owner;
  }

  /** Waits until the hooks that pacing needs at once are in place, and returns whether they are. */
  boolean awaitFirstHooks(Duration patience) {
    try {
      return firstHooks.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Without room the hooks may never come, and the application's own classes have theirs. */
  void awaitFirstHooksWhileThereIsRoom() {
    while (!awaitFirstHooks(LOOK) && FreeMemory.ofThisJvm().hasRoom()) {
      Thread.interrupted();
    }
  }

  /**
   * Gives the classes their own code back, and ends this thread. Returns false if that is not yet
   * done, as in a full heap: this thread then does it once there is room.
   */
  boolean restoreClasses(Duration patience) {
    hooks.stop(this);
    restoring.countDown();
    if (getState() == State.NEW) {
      start();
    }
    return awaitEnd(patience);
  }

  @Override
  void work() {
    try {
      if (restoring.getCount() > 0 && owner.wantsHooks()) {
        hooks.rewriteFirst();
        firstHooks.countDown();
        // Until then it is the warm-up that arms the hook.
        pacingStart.awaitEnd();
        adviser = owner.newAdviser();
        adviser.start();
        hooks.rewriteOnDemand();
      }
    } catch (Throwable fault) {
      failed(fault);
    }
    firstHooks.countDown();
    while (restoring.getCount() > 0) {
      try {
        restoring.await();
      } catch (InterruptedException | OutOfMemoryError passing) {
        // Only the agent's end may end this thread.
      }
    }
    if (adviser != null) {
      adviser.remove();
    }
    owner.removeProbes();
    hooks.remove();
  }

  @Override
  void failed(Throwable fault) {
    pacingStart.await();
    owner.rewritingFailed(fault);
  }
}
