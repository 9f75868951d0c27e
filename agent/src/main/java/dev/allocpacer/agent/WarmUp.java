package dev.allocpacer.agent;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.Hooks;
import java.time.Duration;

/** Shows the JIT both sides of the hook. It must have ended before the pacer starts. */
final class WarmUp extends OwnThread {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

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

  /** Returns once the hook is disconnected, and this thread will not touch it again. */
  void end() {
    awaitEnd(PATIENCE);
    AllocPacerHook.connect(null);
  }

  @Override
  void failed(Throwable fault) {
    // Arming then costs some compiled code, and nothing more.
    log.debug("could not warm the hook up: " + fault);
  }
}
