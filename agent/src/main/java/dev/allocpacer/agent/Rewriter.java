package dev.allocpacer.agent;

import dev.allocpacer.rewrite.Hooks;
import java.time.Duration;

/** The thread that gives hooks to the classes that are loaded already. */
final class Rewriter extends OwnThread {
  private final Hooks hooks;
  private final PacingStart pacingStart;
  private final Owner owner;

  /** The agent that the rewriting is for. */
  interface Owner {
    /** Waits until the transformer is installed, and tells whether hooks are still wanted. */
    boolean wantsHooks();

    void rewritingFailed(Throwable fault);
  }

  Rewriter(Hooks hooks, PacingStart pacingStart, Owner owner) {
    super("rewriter");
    this.hooks = hooks;
    this.pacingStart = pacingStart;
    this.owner = owner;
  }

  /** Waits until the hooks that pacing needs at once are in place, and returns whether they are. */
  boolean awaitFirstHooks(Duration patience) {
    return awaitEnd(patience);
  }

  /** Gives the classes their own code back, and ends this thread. */
  void restoreClasses(Duration patience) {
    hooks.remove();
    awaitEnd(patience);
  }

  @Override
  void work() throws InterruptedException {
    if (owner.wantsHooks()) {
      hooks.rewriteCommonest();
    }
    pacingStart.awaitEnd();
    if (owner.wantsHooks()) {
      hooks.rewriteLoaded();
    }
  }

  @Override
  void failed(Throwable fault) {
    pacingStart.await();
    owner.rewritingFailed(fault);
  }
}
