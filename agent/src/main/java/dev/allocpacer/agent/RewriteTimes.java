package dev.allocpacer.agent;

import dev.allocpacer.timing.PhaseRecorder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Holds the first classes' rewriting times until the recorder, which is slow to load, is there. */
final class RewriteTimes implements LongConsumer {
  private final long[] early = new long[1024];
  private int held;
  private volatile @Nullable PhaseRecorder recorder;

  @Override
  public void accept(long nanos) {
    PhaseRecorder ready = recorder;
    if (ready != null) {
      ready.rewrote(nanos);
    } else {
      hold(nanos);
    }
  }

  private synchronized void hold(long nanos) {
    if (recorder != null) {
      recorder.rewrote(nanos);
    } else if (held < early.length) {
      early[held++] = nanos;
    } else {
      early[held - 1] += nanos;
    }
  }

  synchronized void sendTo(PhaseRecorder ready) {
    for (int i = 0; i < held; i++) {
      ready.rewrote(early[i]);
    }
    recorder = ready;
  }
}
