package dev.allocpacer.forecast;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.snapshot.Forecast;
import dev.allocpacer.stats.Sequence;
import java.util.List;

/** How long concurrent cycles and their phases take, and how much they mark and reclaim. */
public final class CycleForecast {
  private static final int HISTORY = 5;

  /** Before any cycle, a tenth of the heap is taken to be live. */
  private static final int FIRST_LIVE_DIVISOR = 10;

  /** Before any cycle: what one thread marks in a second, at the slow end. */
  private static final double FIRST_BYTES_PER_SECOND = 1 << 30;

  private static final double SHORTEST_SECONDS = 0.01;

  /** Freeing less than this part of the heap is no relief. */
  private static final int RELIEF_DIVISOR = 40;

  private final Quantity drySpell = new Quantity("Time without freed memory", "ms");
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
  private boolean generational;
  private long dryStartNanos;
  private long longestDryNanos;
  private long reclaimedAtRelief;

  CycleForecast(HeapFlow flow) {
    this.flow = flow;
    for (GcPhase each : GcPhase.values()) {
      phases[each.ordinal()] = new Quantity("Phase duration: ".concat(each.label()), "ms");
    }
  }

  void update(HeapReading heap) {
    usedBytes = heap.usedBytes;
    generational = heap.oldMaxBytes > 0;
    followDrySpell(heap);
    boolean ended = heap.cycles != cycles;
    cycles = heap.cycles;
    if (!ended && heap.phase == phase) {
      return;
    }
    if (phase != GcPhase.IDLE) {
      phases[phase.ordinal()].add((heap.nowNanos - phaseStartNanos) / 1e6);
      if (ended) {
        cycle.add((heap.nowNanos - cycleStartNanos) / 1e6);
        drySpell.add(longestDryNanos / 1e6);
        longestDryNanos = 0;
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

  private void followDrySpell(HeapReading heap) {
    if (phase != GcPhase.IDLE) {
      longestDryNanos = Math.max(longestDryNanos, heap.nowNanos - dryStartNanos);
    }
    long reclaimedBytes = flow.reclaimedBytes();
    if (phase == GcPhase.IDLE
        || reclaimedBytes - reclaimedAtRelief > heap.maxBytes / RELIEF_DIVISOR) {
      dryStartNanos = heap.nowNanos;
      reclaimedAtRelief = reclaimedBytes;
    }
  }

  /** Returns how long the collector may work without freeing anything: the worst of late. */
  public double drySpellSeconds() {
    Sequence spells = drySpell.samples();
    // With generations the long spell comes only with each old cycle, so more are remembered.
    double longestMillis = spells.maxOfLast(generational ? 2 * HISTORY : HISTORY);
    return spells.count() > 1 ? Math.max(SHORTEST_SECONDS, longestMillis / 1e3) : cycleSeconds();
  }

  /** Returns how long it usually does. */
  public double usualDrySpellSeconds() {
    return seconds(drySpell);
  }

  /** Returns how long the collector has now worked without freeing anything. */
  public double drySeconds(long nowNanos) {
    return (nowNanos - dryStartNanos) / 1e9;
  }

  /** Returns the time until memory is likely to be freed; 0 until a cycle has been seen. */
  public double secondsUntilRelief(long nowNanos) {
    return Math.max(0, drySpell.samples().mean() / 1e3 - drySeconds(nowNanos));
  }

  public double cycleSeconds() {
    return seconds(cycle);
  }

  public double phaseSeconds(GcPhase of) {
    return seconds(phases[of.ordinal()]);
  }

  /** Returns the predicted time until the running cycle ends; a whole cycle's if none runs. */
  public double remainingSeconds(long nowNanos) {
    return Math.max(0, cycleSeconds() - elapsedSeconds(nowNanos));
  }

  /** Returns how long the running cycle has taken so far; 0 if none runs. */
  public double elapsedSeconds(long nowNanos) {
    return phase == GcPhase.IDLE ? 0 : (nowNanos - cycleStartNanos) / 1e9;
  }

  /** Returns the mean marking progress of the last five cycles. */
  public double expectedLiveBytes(long maxBytes) {
    return marked.count() == 0
        ? (double) maxBytes / FIRST_LIVE_DIVISOR
        : marked.meanOfLast(HISTORY);
  }

  public double expectedReclaimedBytes() {
    return reclaimed.meanOfLast(HISTORY);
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
    drySpell.addTo(rows);
    for (Quantity each : phases) {
      each.addTo(rows);
    }
  }
}
