package dev.allocpacer.pacing.waiting;

import dev.allocpacer.pacing.signal.WaitCause;
import java.util.concurrent.locks.LockSupport;

/** Sleeps through a wait. The simulator takes it a step at a time instead. */
public interface Parking {
  /** One wait in progress. */
  interface Wait {
    /** Returns how long to sleep before asking again, or 0 if the wait is over. */
    long nextSleepNanos();

    /** Returns what it is for, which thread dumps show as the blocker. */
    WaitCause cause();

    /** Must be called once, however the wait has ended. */
    void end();
  }

  void await(Wait wait);

  /** Parks the calling thread. */
  static void park(Wait wait) {
    try {
      for (long nanos = wait.nextSleepNanos(); nanos > 0; nanos = wait.nextSleepNanos()) {
        LockSupport.parkNanos(wait.cause(), nanos);
      }
    } finally {
      // Parking may have used up a permit that was meant for the application.
      LockSupport.unpark(Thread.currentThread());
      wait.end();
    }
  }
}
