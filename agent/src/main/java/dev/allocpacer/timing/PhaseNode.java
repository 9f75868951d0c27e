package dev.allocpacer.timing;

import dev.allocpacer.snapshot.Phase;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place in the phase tree. Its recorder's lock guards all of its state. */
public final class PhaseNode {
  final Map<String, PhaseNode> children = new LinkedHashMap<>();
  final String id;
  final int depth;
  final Recurrence recurrence;
  private final String name;
  private @Nullable Samples samples;
  private @Nullable WorkerTimes workers;

  /** Kept between samples, because the table is read every second and most rows do not change. */
  private @Nullable Phase row;

  PhaseNode(@Nullable PhaseNode parent, String name, Recurrence recurrence) {
    // A slash separates the steps of an id.
    this.name = name.replace('/', '|');
    this.id = parent == null ? this.name : parent.id.concat("/").concat(this.name);
    this.depth = parent == null ? 0 : parent.depth + 1;
    this.recurrence = recurrence;
  }

  void add(long nanos) {
    if (samples == null) {
      samples = Samples.compact();
    }
    samples.add(nanos);
    row = null;
  }

  void addUntimed(long occurrences, long sumNanos) {
    if (samples != null) {
      samples.addUntimed(occurrences, sumNanos);
      row = null;
    }
  }

  void addWorkers(Collection<Long> nanosOfWorkers) {
    if (workers == null) {
      workers = new WorkerTimes();
    }
    workers.add(nanosOfWorkers);
    row = null;
  }

  /** Appends this subtree. A phase appears once it has a sample, and before its children. */
  void appendRows(List<Phase> rows) {
    if (samples == null) {
      return;
    }
    if (row == null) {
      row = rowOf(samples);
    }
    rows.add(row);
    for (PhaseNode child : children.values()) {
      child.appendRows(rows);
    }
  }

  Phase rowOf(Samples times) {
    return new Phase(
        id,
        name,
        depth,
        times.count(),
        times.totalMillis(),
        times.levelsMillis(),
        workers == null ? null : workers.summary());
  }
}
