package dev.allocpacer.gc.events;

/**
 * One phase as Flight Recorder tells it.
 *
 * @param pause whether it is a pause or part of one, and not concurrent
 * @param level 0 for a top-level phase
 */
record Span(String name, boolean pause, int level, long startNanos, long nanos) {
  boolean covers(long timeNanos) {
    return startNanos <= timeNanos && timeNanos < startNanos + nanos;
  }

  boolean isWholePause() {
    return pause && level == 0;
  }
}
