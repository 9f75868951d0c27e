package dev.allocpacer.agent;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.Hooks;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Has the hook until the pacer takes it: shows the JIT both of its sides, then guards the pacer's
 * head start. It must have ended before the pacer starts.
 */
final class WarmUp extends OwnThread {
  private static final long POLL_NANOS = 3_000_000;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Hooks hooks;
  private final HeadStart headStart;
  private final Log log;
  private volatile boolean ending;

  WarmUp(Hooks hooks, HeadStart headStart, Log log) {
    super("warm-up");
    this.hooks = hooks;
    this.headStart = headStart;
    this.log = log;
  }

  @Override
  void work() {
    hooks.warmUp();
    Runtime heap = Runtime.getRuntime();
    while (!ending
        && !headStart.holdIfHeapFills(heap.totalMemory() - heap.freeMemory(), heap.maxMemory())) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /** Returns once the hook is disconnected, and this thread will not touch it again. */
  void end() {
    ending = true;
    LockSupport.unpark(this);
    awaitEnd(PATIENCE);
    AllocPacerHook.connect(null);
  }

  @Override
  void failed(Throwable fault) {
    // Arming then costs some compiled code, and nothing more.
    log.debug("could not warm the hook up: " + fault);
  }
}
