package dev.allocpacer.threads;

import dev.allocpacer.log.Faults;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One of our daemon threads, which repeats a step and sleeps for as long as the step says. */
public final class Loop {
  private static final long JOIN_MILLIS = 500;
  private static final long RETRY_NANOS = 100_000_000;

  private final String job;
  private volatile @Nullable Thread thread;
  private volatile boolean stopped;

  public Loop(String job) {
    this.job = job;
  }

  /** Takes the step, which returns nanoseconds, and what to do if it throws. */
  public void start(LongSupplier step, Consumer<Throwable> onFault) {
    Thread started = new Thread(null, () -> run(step, onFault), OwnThreads.name(job), 0, false);
    started.setDaemon(true);
    started.setContextClassLoader(null);
    thread = started;
    started.start();
  }

  private void run(LongSupplier step, Consumer<Throwable> onFault) {
    while (!stopped) {
      long sleepNanos = RETRY_NANOS;
      try {
        sleepNanos = step.getAsLong();
      } catch (RuntimeException | Error fault) {
        // A full heap is the application's condition. It may recover, and allowances expire
        // meanwhile.
        if (!Faults.isFullHeap(fault)) {
          onFault.accept(fault);
          return;
        }
      }
      // An application that interrupts every thread must not turn this loop into a spin.
      Thread.interrupted();
      LockSupport.parkNanos(sleepNanos);
    }
  }

  public void wake() {
    LockSupport.unpark(thread);
  }

  public void stop() {
    stopped = true;
    wake();
  }

  public void join() {
    Thread started = thread;
    try {
      if (started != null) {
        started.join(JOIN_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
