package dev.allocpacer.gc.events;

import dev.allocpacer.timing.Cycle;
import dev.allocpacer.timing.PhaseNode;
import dev.allocpacer.timing.PhaseRecorder;
import dev.allocpacer.timing.Recurrence;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lays the collector's phases out in the recorder: total pauses first, gross before net. */
final class PhaseTable {
  static final String YOUNG = "Pause Young";
  static final String FULL = "Pause Full";
  static final String OTHER_PAUSE = "Pause Other";
  static final String CYCLE = "Collection Cycle";

  private static final String TOTAL_GROSS = "Total Pauses (G)";
  private static final String TOTAL_NET = "Total Pauses (N)";
  private static final String GROSS = " (G)";

  /** These recur when marking has to go round again. Any other pause happens once a cycle. */
  private static final Set<String> RECURRING_PAUSES =
      Set.of("Pause Mark End", "Pause Remark", OTHER_PAUSE);

  final Handover handover = new Handover();
  private final PhaseRecorder recorder;

  PhaseTable(PhaseRecorder recorder) {
    this.recorder = recorder;
    root(TOTAL_GROSS);
    root(TOTAL_NET);
  }

  static boolean isPause(String name) {
    return name.startsWith("Pause ");
  }

  Cycle beginCycle() {
    return recorder.beginCycle();
  }

  /** Records a top-level phase that is a sample by itself. */
  void record(String name, long nanos) {
    recordSeveral(name, 1, nanos, nanos);
  }

  void recordSeveral(String name, long occurrences, long sumNanos, long lastNanos) {
    recordAt(root(name), occurrences, sumNanos, lastNanos);
    if (isPause(name)) {
      recordAt(root(TOTAL_NET), occurrences, sumNanos, lastNanos);
    }
  }

  /** Adds a top-level phase to a cycle. The totals take each pause as a sample of its own. */
  @Nullable PhaseNode addRoot(Cycle cycle, String name, long nanos) {
    if (isPause(name)) {
      recordAt(root(TOTAL_NET), 1, nanos, nanos);
    }
    return addAt(cycle, root(name), nanos);
  }

  void addGross(Cycle cycle, String pause, long nanos) {
    recordAt(root(TOTAL_GROSS), 1, nanos, nanos);
    addAt(cycle, grossOf(pause), nanos);
  }

  @Nullable PhaseNode addChild(Cycle cycle, PhaseNode parent, String name, long nanos) {
    return addAt(cycle, child(parent, name), nanos);
  }

  @Nullable PhaseNode child(PhaseNode parent, String name) {
    return recorder.phase(parent, name, Recurrence.AGGREGATED);
  }

  private @Nullable PhaseNode root(String name) {
    if (!isPause(name)) {
      return recorder.phase(null, name, Recurrence.AGGREGATED);
    }
    grossOf(name);
    return recorder.phase(
        null, name, RECURRING_PAUSES.contains(name) ? Recurrence.AGGREGATED : Recurrence.SET_ONCE);
  }

  private @Nullable PhaseNode grossOf(String pause) {
    return recorder.phase(null, pause + GROSS, Recurrence.AGGREGATED);
  }

  private void recordAt(@Nullable PhaseNode phase, long count, long sumNanos, long lastNanos) {
    if (phase != null) {
      recorder.recordSeveral(phase, count, sumNanos, lastNanos);
    }
  }

  private static @Nullable PhaseNode addAt(Cycle cycle, @Nullable PhaseNode phase, long nanos) {
    if (phase != null) {
      cycle.add(phase, nanos);
    }
    return phase;
  }
}
