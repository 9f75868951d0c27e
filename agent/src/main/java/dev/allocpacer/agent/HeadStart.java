package dev.allocpacer.agent;

import dev.allocpacer.config.Mode;
import dev.allocpacer.config.Settings;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.hook.AllocPacerRuntime;
import dev.allocpacer.log.Log;
import dev.allocpacer.threads.OwnThreads;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an application from filling the heap in the moment before the pacer is ready. Building the
 * pacer allocates, so on a full heap it would stall with everyone else, for seconds. Threads that
 * the application has started wait instead, once and for max-delay at most. {@code main} does not.
 */
final class HeadStart extends AllocPacerRuntime {
  private static final long POLL_NANOS = 5_000_000;

  /** How much a thread that is not held may allocate before it is looked at again. */
  private static final long CREDIT_BYTES = 256 << 10;

  private final Thread first = Thread.currentThread();
  private final ThreadGroup jvmsOwn = OwnThreads.rootGroup();
  private final Settings settings;
  private final PacingStart pacingStart;
  private final Log log;
  private volatile long untilNanos;

  HeadStart(Settings settings, PacingStart pacingStart, Log log) {
    this.settings = settings;
    this.pacingStart = pacingStart;
    this.log = log;
  }

  /** Takes the hook if half of the heap is in use, and returns whether there is no more to do. */
  boolean holdIfHeapFills(long usedBytes, long maxBytes) {
    // After an attach, the classes that would have to wait have no hooks yet.
    if (settings.mode() != Mode.PACE || jvmsOwn.equals(first.getThreadGroup())) {
      return true;
    }
    if (usedBytes < maxBytes / 2) {
      return false;
    }
    untilNanos = System.nanoTime() + settings.maxDelay().toNanos();
    AllocPacerHook.connect(this);
    AllocPacerHook.arm(true);
    log.info("the heap is half full already, so new threads wait for the pacer to start");
    return true;
  }

  @Override
  public void on(int event, @Nullable Object subject, long bytes) {
    Thread thread = Thread.currentThread();
    if (event != REFILL) {
      return;
    }
    if (isHeld(thread)) {
      while (!pacingStart.hasEnded()
          && !thread.isInterrupted()
          && untilNanos - System.nanoTime() > 0) {
        LockSupport.parkNanos(POLL_NANOS);
      }
      // Parking may have used up a permit that was meant for the application.
      LockSupport.unpark(thread);
    }
    AllocPacerHook.setCountdown(AllocPacerHook.idOf(thread), CREDIT_BYTES);
  }

  /** Only plain threads are: a subclass may be a carrier or an event loop. */
  private boolean isHeld(Thread thread) {
    return thread.getClass() == Thread.class
        && !thread.equals(first)
        && !jvmsOwn.equals(thread.getThreadGroup())
        && !settings.protects(thread.getName());
  }
}
