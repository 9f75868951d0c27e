package dev.allocpacer.agent;

import dev.allocpacer.threads.OwnThreads;
import java.time.Duration;

/**
 * A thread of the agent's. It is a daemon, never waits for the pacer because of its name, and
 * inherits nothing of the application's: no thread group, context loader or thread-local value.
 */
abstract class OwnThread extends Thread {
  OwnThread(String job) {
    super(OwnThreads.rootGroup(), null, OwnThreads.name(job), 0, false);
    setDaemon(true);
    setContextClassLoader(OwnThread.class.getClassLoader());
  }

  /** Nothing that this throws reaches the application's handler of uncaught exceptions. */
  abstract void work() throws Exception;

  abstract void failed(Throwable fault);

  @Override
  public final void run() {
    try {
      work();
    } catch (Throwable fault) {
      try {
        failed(fault);
      } catch (Throwable again) {
        // Without the memory even to say so, silence is the harmless choice.
      }
    }
  }

  /** Returns whether the thread has ended, or never began. */
  final boolean awaitEnd(Duration patience) {
    try {
      join(Math.max(1, patience.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !isAlive();
  }
}
