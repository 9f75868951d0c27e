package dev.allocpacer.forecast;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.snapshot.Forecast;
import dev.allocpacer.stats.Sequence;
import java.util.List;

/** How long concurrent cycles and their phases take, and how much they mark and reclaim. */
public final class CycleForecast {
  private static final int MARKING_HISTORY = 5;

  /** Before any cycle, a tenth of the heap is taken to be live. */
  private static final int FIRST_LIVE_DIVISOR = 10;

  /** Before any cycle: what one thread marks in a second, at the slow end. */
  private static final double FIRST_BYTES_PER_SECOND = 1 << 30;

  private static final double SHORTEST_SECONDS = 0.01;

  private final Quantity cycle = new Quantity("Cycle duration", "ms");
  private final Quantity[] phases = new Quantity[GcPhase.values().length];
  private final Sequence marked = new Sequence();
  private final Sequence reclaimed = new Sequence();
  private final HeapFlow flow;
  private GcPhase phase = GcPhase.IDLE;
  private long cycles = -1;
  private long phaseStartNanos;
  private long cycleStartNanos;
  private long allocatedAtStart;
  private long reclaimedAtStart;
  private long usedBytes;

  CycleForecast(HeapFlow flow) {
    this.flow = flow;
    for (GcPhase each : GcPhase.values()) {
      phases[each.ordinal()] = new Quantity("Phase duration: ".concat(each.label()), "ms");
    }
  }

  void update(HeapReading heap) {
    usedBytes = heap.usedBytes;
    boolean ended = heap.cycles != cycles;
    cycles = heap.cycles;
    if (!ended && heap.phase == phase) {
      return;
    }
    if (phase != GcPhase.IDLE) {
      phases[phase.ordinal()].add((heap.nowNanos - phaseStartNanos) / 1e6);
      if (ended) {
        cycle.add((heap.nowNanos - cycleStartNanos) / 1e6);
        marked.add(Math.max(0, heap.usedBytes - (flow.allocatedBytes() - allocatedAtStart)));
        reclaimed.add(Math.max(0, flow.reclaimedBytes() - reclaimedAtStart));
      }
    }
    if (ended || phase == GcPhase.IDLE) {
      cycleStartNanos = heap.nowNanos;
      allocatedAtStart = flow.allocatedBytes();
      reclaimedAtStart = flow.reclaimedBytes();
    }
    phase = heap.phase;
    phaseStartNanos = heap.nowNanos;
  }

  public double cycleSeconds() {
    return seconds(cycle);
  }

  public double phaseSeconds(GcPhase of) {
    return seconds(phases[of.ordinal()]);
  }

  /** Returns the predicted time until the running cycle ends; a whole cycle's if none runs. */
  public double remainingSeconds(long nowNanos) {
    double elapsed = phase == GcPhase.IDLE ? 0 : (nowNanos - cycleStartNanos) / 1e9;
    return Math.max(0, cycleSeconds() - elapsed);
  }

  /** Returns the mean marking progress of the last five cycles. */
  public double expectedLiveBytes(long maxBytes) {
    return marked.count() == 0
        ? (double) maxBytes / FIRST_LIVE_DIVISOR
        : marked.meanOfLast(MARKING_HISTORY);
  }

  public double expectedReclaimedBytes() {
    return reclaimed.meanOfLast(MARKING_HISTORY);
  }

  private double seconds(Quantity millis) {
    return Math.max(
        SHORTEST_SECONDS,
        millis.samples().count() == 0
            ? usedBytes / FIRST_BYTES_PER_SECOND
            : millis.predict() / 1e3);
  }

  void addTo(List<Forecast> rows) {
    cycle.addTo(rows);
    for (Quantity each : phases) {
      each.addTo(rows);
    }
  }
}
