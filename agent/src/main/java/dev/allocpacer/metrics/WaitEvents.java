package dev.allocpacer.metrics;

import dev.allocpacer.log.Log;
import dev.allocpacer.log.Text;
import dev.allocpacer.pacing.signal.WaitListener;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Records waits for Flight Recorder. Loading an event's class starts much of the recorder, so until
 * someone else has started it a wait costs the reading of one flag.
 */
final class WaitEvents implements WaitListener {
  private final Log log;
  private volatile boolean failed;

  WaitEvents(Log log) {
    this.log = log;
  }

  @Override
  public @Nullable Object began() {
    if (failed || !FlightRecorder.isInitialized()) {
      return null;
    }
    try {
      return WaitEvent.beginIfRecorded();
    } catch (RuntimeException | LinkageError | InternalError fault) {
      failed = true;
      log.warn("Flight Recorder gets no events for waits, and pacing goes on: " + fault);
      return null;
    }
  }

  @Override
  public void ended(Object token, String allocator, String cause) {
    WaitEvent event = (WaitEvent) token;
    event.allocator = Text.printable(allocator);
    event.cause = cause;
    event.commit();
  }
}
