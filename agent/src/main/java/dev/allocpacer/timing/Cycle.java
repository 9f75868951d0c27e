package dev.allocpacer.timing;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * The times of one collection, held until it ends and then recorded as one sample per phase.
 * Collections may overlap, so each has its own. One thread uses it at a time.
 */
public final class Cycle {
  private final PhaseRecorder recorder;
  private final Map<PhaseNode, Long> nanosByPhase = new HashMap<>();
  private final Map<PhaseNode, Map<Integer, Long>> nanosByWorker = new HashMap<>();

  Cycle(PhaseRecorder recorder) {
    this.recorder = recorder;
  }

  /**
   * Adds one occurrence of a phase.
   *
   * @throws IllegalStateException if a set-once phase already has its time for this cycle
   */
  public void add(PhaseNode phase, long nanos) {
    if (phase.recurrence == Recurrence.SET_ONCE && nanosByPhase.containsKey(phase)) {
      throw new IllegalStateException(phase.id + " was set twice in one cycle");
    }
    nanosByPhase.merge(phase, Math.max(0, nanos), Long::sum);
  }

  /** Adds to one worker's time. A phase with no time of its own takes its slowest worker's. */
  public void addWorker(PhaseNode phase, int worker, long nanos) {
    nanosByWorker
        .computeIfAbsent(phase, unused -> new HashMap<>())
        .merge(worker, Math.max(0, nanos), Long::sum);
  }

  /** Records the times and forgets them. */
  public void end() {
    nanosByWorker.forEach(
        (phase, workers) -> nanosByPhase.putIfAbsent(phase, Collections.max(workers.values())));
    recorder.recordCycle(nanosByPhase, nanosByWorker);
    nanosByPhase.clear();
    nanosByWorker.clear();
  }
}
