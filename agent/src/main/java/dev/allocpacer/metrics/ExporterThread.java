package dev.allocpacer.metrics;

import dev.allocpacer.log.Log;
import dev.allocpacer.threads.OwnThreads;
import java.nio.channels.ClosedByInterruptException;

/** A daemon that holds nothing of the application's, never waits for the pacer and never throws. */
final class ExporterThread extends Thread {
  /** An exporter calls into the application's registries, which must not hold up its exit. */
  private static final long END_MILLIS = 2000;

  private final String what;
  private final Exporter exporter;
  private final Log log;

  ExporterThread(String what, Exporter exporter, Log log) {
    super(null, null, OwnThreads.name(what), 0, false);
    this.what = what;
    this.exporter = exporter;
    this.log = log;
    setDaemon(true);
    setContextClassLoader(ExporterThread.class.getClassLoader());
  }

  @Override
  public void run() {
    try {
      exporter.export();
    } catch (InterruptedException | ClosedByInterruptException closing) {
      // The way in which an exporter is told to end.
    } catch (Throwable fault) {
      warn(fault);
    }
  }

  private void warn(Throwable fault) {
    try {
      log.warn("exporting to " + what + " has stopped, and pacing goes on: " + fault);
    } catch (OutOfMemoryError exhausted) {
      // It must not reach the application's handler for uncaught exceptions.
    }
  }

  void awaitEnd() {
    try {
      join(END_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
