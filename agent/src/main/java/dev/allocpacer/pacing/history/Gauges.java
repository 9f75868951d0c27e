package dev.allocpacer.pacing.history;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.stats.DecayingRate;
import org.jspecify.annotations.Nullable;

/** The controller's latest figures, for any thread to read. They may be from adjacent ticks. */
public final class Gauges {
  private static final double SMOOTHING_SECONDS = 1;

  private final DecayingRate allocation = new DecayingRate(SMOOTHING_SECONDS);
  private final DecayingRate strain = new DecayingRate(SMOOTHING_SECONDS / 4);
  private long allocatedBytes;
  private volatile Reason reason = Reason.NONE;
  private volatile GcPhase phase = GcPhase.IDLE;
  private volatile long usedBytes;
  private volatile long freeBytes;
  private volatile double bytesPerSecond;
  private volatile double runwaySeconds = Double.POSITIVE_INFINITY;
  private volatile double allowedBytesPerSecond = Double.POSITIVE_INFINITY;
  private volatile double pressure;
  private volatile long budgetBytes;
  private volatile double tax = 1;

  public void setBudget(long balanceBytes, double taxRate) {
    budgetBytes = balanceBytes;
    tax = taxRate;
  }

  public void update(
      double seconds, HeapReading heap, HeapFlow flow, Demand demand, Allowance allowance) {
    allocation.add((double) (flow.allocatedBytes() - allocatedBytes), seconds);
    allocatedBytes = flow.allocatedBytes();
    strain.add(seconds * strain(demand, allowance), seconds);
    reason = allowance.reason;
    phase = heap.phase;
    usedBytes = heap.usedBytes;
    freeBytes = heap.freeBytes();
    bytesPerSecond = allocation.perSecond();
    runwaySeconds = allowance.runwaySeconds;
    allowedBytesPerSecond = allowance.bytesPerSecond;
    double smooth = allowance.armed ? strain.perSecond() : 0;
    pressure = Math.max(queued(demand, allowance), smooth < 0.005 ? 0 : Math.min(1, smooth));
  }

  private static double queued(Demand demand, Allowance allowance) {
    return demand.taskLacksRoom || allowance.reason == Reason.NO_ROOM ? 0.5 : 0;
  }

  /** Returns how far the allowed rate has come down from the demand towards the floor. */
  private static double strain(Demand demand, Allowance allowance) {
    double queued = queued(demand, allowance);
    if (!demand.waiting) {
      return queued;
    }
    double floor = allowance.floorBytesPerSecond;
    double given = allowance.bounded() ? allowance.bytesPerSecond - floor : 0;
    return Math.max(queued, 1 - given / Math.max(1, demand.heavyBytesPerSecond - floor));
  }

  public double pressure() {
    return pressure;
  }

  /** Takes why the pacer has failed, or null if it has not. */
  public Status view(@Nullable String failure) {
    Reason why = reason;
    double runway = runwaySeconds;
    double allowed = failure == null ? allowedBytesPerSecond : Double.POSITIVE_INFINITY;
    return new Status(
        failure == null ? why.state().label() : "failed",
        failure == null ? why.phrase() : failure,
        phase.label(),
        usedBytes,
        freeBytes,
        bytesPerSecond,
        Double.isFinite(runway) ? Double.valueOf(runway * 1e3) : null,
        Double.isFinite(allowed) ? Double.valueOf(allowed) : null,
        budgetBytes,
        tax,
        failure == null ? pressure : 0);
  }
}
