package dev.allocpacer.gc.events;

import dev.allocpacer.timing.Cycle;
import dev.allocpacer.timing.PhaseNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Flight Recorder's events for one collection. They come in any order, and nest by their times. */
final class RecordedCollection {
  private static final Comparator<Span> OUTERMOST_FIRST =
      Comparator.comparingLong(Span::startNanos)
          .thenComparingInt(Span::level)
          .thenComparingLong(span -> -span.nanos());

  private final List<Span> spans = new ArrayList<>();
  private final Map<String, ParallelPhase> parallel = new HashMap<>();
  private final Map<Span, Safepoints.Safepoint> safepointOfPause = new HashMap<>();
  private final TreeSet<Long> roundStartNanos = new TreeSet<>();
  private String kind = "";
  private boolean evacuationFailed;

  void add(Span span) {
    spans.add(span);
  }

  /** Adds up at once, since G1 sends an event for each region that a worker handles. */
  void addWorker(String name, int worker, long startNanos, long nanos) {
    ParallelPhase phase = parallel.computeIfAbsent(name, ParallelPhase::new);
    phase.startNanos = Math.min(phase.startNanos, startNanos);
    phase.nanosByWorker.merge(worker, nanos, Long::sum);
  }

  /** Starts a cycle within the collection: ZGC's major one collects each generation in turn. */
  void addRound(long startNanos) {
    roundStartNanos.add(startNanos);
  }

  /** Returns true the first time, since each worker tells of the same failure. */
  boolean failEvacuation() {
    boolean first = !evacuationFailed;
    evacuationFailed = true;
    return first;
  }

  void end(String kindOfCollection) {
    kind = kindOfCollection;
  }

  boolean ended() {
    return !kind.isEmpty();
  }

  void findSafepoints(Safepoints safepoints) {
    for (Span span : spans) {
      if (span.isWholePause()) {
        safepointOfPause.computeIfAbsent(span, safepoints::claim);
      }
    }
  }

  void recordIn(PhaseTable table, Adapter adapter) {
    spans.sort(OUTERMOST_FIRST);
    // Shenandoah may mark its old generation under the number of the young collection before it.
    spans.stream()
        .filter(span -> span.name().contains(" (Old)"))
        .findFirst()
        .ifPresent(span -> addRound(span.startNanos()));
    List<Placed> placed = new ArrayList<>();
    Cycle cycle = table.beginCycle();
    Long round = null;
    try {
      for (Span span : spans) {
        Long roundOfSpan = roundStartNanos.floor(span.startNanos());
        if (!Objects.equals(round, roundOfSpan)) {
          cycle.end();
          round = roundOfSpan;
        }
        PhaseNode node = place(span, parentOf(span, placed), cycle, table, adapter);
        if (node != null) {
          placed.add(new Placed(span, node));
        }
      }
      parallel.values().stream()
          .sorted(Comparator.comparingLong(phase -> phase.startNanos))
          .forEach(phase -> placeWorkers(phase, placed, cycle, table));
    } finally {
      cycle.end();
    }
  }

  private @Nullable PhaseNode place(
      Span span, @Nullable Placed parent, Cycle cycle, PhaseTable table, Adapter adapter) {
    if (parent != null) {
      // Shenandoah times most concurrent phases twice, one inside the other.
      boolean twin = span.level() == 0 && span.name().startsWith("Concurrent");
      return twin ? null : table.addChild(cycle, parent.node(), span.name(), span.nanos());
    }
    if (span.level() > 0) {
      return null;
    }
    String name = adapter.rootOf(span.name(), span.pause(), kind);
    if (span.pause()) {
      table.handover.delivered(adapter.beanNameOf(name));
    }
    Safepoints.Safepoint safepoint = safepointOfPause.get(span);
    if (safepoint != null) {
      table.addGross(cycle, name, safepoint.grossNanos(span));
    }
    return table.addRoot(cycle, name, span.nanos());
  }

  private static @Nullable Placed parentOf(Span span, List<Placed> earlier) {
    if (span.isWholePause()) {
      return null;
    }
    for (int i = earlier.size() - 1; i >= 0; i--) {
      Span outer = earlier.get(i).span();
      // By the middle, because the clock's rounding makes neighbours overlap at their ends.
      if (outer.pause() == span.pause()
          && outer.level() < Math.max(1, span.level())
          && outer.covers(span.startNanos() + span.nanos() / 2)) {
        return earlier.get(i);
      }
    }
    return null;
  }

  private static void placeWorkers(
      ParallelPhase phase, List<Placed> placed, Cycle cycle, PhaseTable table) {
    Placed innermost = null;
    PhaseNode namesake = null;
    // Shenandoah marks the workers of a whole pause with this suffix.
    String name = phase.name.replace(" (N)", "");
    for (Placed each : placed) {
      if (each.span().covers(phase.startNanos)) {
        innermost = each;
        String outer = each.span().name();
        namesake = outer.equals(name) || outer.startsWith(name + " (") ? each.node() : namesake;
      }
    }
    PhaseNode node =
        namesake != null || innermost == null ? namesake : table.child(innermost.node(), name);
    if (node != null) {
      phase.nanosByWorker.forEach((worker, nanos) -> cycle.addWorker(node, worker, nanos));
    }
  }

  private record Placed(Span span, PhaseNode node) {}

  private static final class ParallelPhase {
    final String name;
    final Map<Integer, Long> nanosByWorker = new HashMap<>();
    long startNanos = Long.MAX_VALUE;

    ParallelPhase(String name) {
      this.name = name;
    }
  }
}
