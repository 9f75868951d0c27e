package dev.allocpacer.timing;

import org.jspecify.annotations.Nullable;

/** Times a phase until closed. Phases tracked meanwhile on the same thread are its children. */
public final class Tracker implements AutoCloseable {
  final @Nullable Tracker parent;
  final PhaseNode phase;
  final long startNanos;
  private final PhaseRecorder recorder;
  private boolean closed;

  Tracker(PhaseRecorder recorder, @Nullable Tracker parent, PhaseNode phase, long startNanos) {
    this.recorder = recorder;
    this.parent = parent;
    this.phase = phase;
    this.startNanos = startNanos;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      recorder.leave(this);
    }
  }
}
