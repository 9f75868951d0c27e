package dev.allocpacer.agent;

import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.Hooks;

/** Shows the JIT both sides of the hook. It must have ended before the pacer starts. */
final class WarmUp extends OwnThread {
  private final Hooks hooks;
  private final Log log;

  WarmUp(Hooks hooks, Log log) {
    super("warm-up");
    this.hooks = hooks;
    this.log = log;
  }

  @Override
  void work() {
    hooks.warmUp();
  }

  @Override
  void failed(Throwable fault) {
    // Arming then costs some compiled code, and nothing more.
    log.debug("could not warm the hook up: " + fault);
  }
}
