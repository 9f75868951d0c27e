package dev.allocpacer.pacing.history;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.leak.LiveTrend;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.rate.State;
import dev.allocpacer.rate.TaxSetup;
import java.util.EnumSet;
import java.util.Set;

/** Writes each of the controller's decisions down: in the gauges, the journal and the timeline. */
public final class History {
  private final Gauges gauges = new Gauges();
  private final Timeline timeline = new Timeline();
  private final LiveTrend liveTrend = new LiveTrend();
  private final TickRow tick = new TickRow();
  private final Journal journal;
  private final long jvmStartNanos;
  private State state = State.IDLE;

  /** The reasons that the journal has been given for that state. */
  private final Set<Reason> announced = EnumSet.of(Reason.NONE);

  public History(Journal journal, long jvmStartNanos) {
    this.journal = journal;
    this.jvmStartNanos = jvmStartNanos;
  }

  public Gauges gauges() {
    return gauges;
  }

  public Timeline timeline() {
    return timeline;
  }

  public LiveTrend liveTrend() {
    return liveTrend;
  }

  public long uptimeMillis(long nowNanos) {
    return (nowNanos - jvmStartNanos) / 1_000_000;
  }

  public void recordTax(long nowNanos, TaxSetup setup) {
    journal.post(uptimeMillis(nowNanos), null, setup);
  }

  public void record(
      double seconds,
      HeapReading heap,
      HeapFlow flow,
      Demand demand,
      Allowance allowance,
      long waitedNanos) {
    long atMillis = uptimeMillis(heap.nowNanos);
    gauges.update(seconds, heap, flow, demand, allowance);
    // Being armed is not worth a line.
    Reason notable = allowance.reason.state() == State.ARMED ? Reason.NONE : allowance.reason;
    if (notable.state() != state) {
      state = notable.state();
      announced.clear();
    }
    if (announced.add(notable)) {
      journal.post(atMillis, notable, null);
    }
    tick.readHeap(atMillis, seconds, heap, demand);
    tick.readPacing(seconds, allowance, flow.allocatedBytes(), waitedNanos);
    long[] row = tick.row();
    timeline.add(row);
    liveTrend.noteTroubles(atMillis, demand.troubles);
    liveTrend.add(
        atMillis, (double) row[Timeline.LEAST_KEPT] / heap.maxBytes, row[Timeline.PEAK_LIVE] > 0);
  }
}
