package dev.allocpacer.rate;

import dev.allocpacer.budget.TaxedBudget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.CycleForecast;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of Shenandoah's pacer, with estimates in place of the collector's own counters.
 * Every thread pays the same tax, so it is the baseline that the adaptive policy is judged by.
 */
public final class ShenandoahPolicy implements Policy {
  /** How long after the last wait the state still reads as pacing, so that it does not flap. */
  private static final long PACING_SHOWN_NANOS = 5_000_000_000L;

  private final Forecasts forecasts;
  private final TaxedBudget budget;
  private final Consumer<TaxSetup> onSetup;
  private final double cycleSlackPercent;
  private final double idleSlackPercent;
  private final double surcharge;
  private final TaxSetup setup = new TaxSetup();
  private @Nullable GcPhase phase;
  private long cycles;
  private long phaseStartNanos;
  private double phaseSeconds;
  private long allocatedAtStart;
  private long paidUnits;
  private boolean waited;
  private long waitedNanos;

  /** Takes the budget to feed, and whom to show each phase's set-up. */
  public ShenandoahPolicy(
      Forecasts forecasts, Settings settings, TaxedBudget budget, Consumer<TaxSetup> onSetup) {
    this.budget = budget;
    this.onSetup = onSetup;
    this.forecasts = forecasts;
    cycleSlackPercent = settings.cycleSlackPercent();
    idleSlackPercent = settings.idleSlackPercent();
    surcharge = settings.surcharge();
  }

  @Override
  public void decide(HeapReading heap, Demand demand, Allowance allowance) {
    if (heap.phase != phase || heap.cycles != cycles) {
      restart(heap);
      budget.restart(setup.budgetUnits(), setup.tax());
      onSetup.accept(setup);
    }
    // A phase that overruns its prediction has no progress left to pay in.
    double done = Math.min(1, (heap.nowNanos - phaseStartNanos) / 1e9 / phaseSeconds);
    long dueUnits =
        heap.phase == GcPhase.IDLE
            ? forecasts.flow().allocatedBytes() - allocatedAtStart
            : (long) (done * setup.workBytes());
    budget.payIn(dueUnits - paidUnits);
    paidUnits = dueUnits;
    if (demand.waiting) {
      waited = true;
      waitedNanos = heap.nowNanos;
    }
    waited &= heap.nowNanos - waitedNanos < PACING_SHOWN_NANOS;
    allowance.arm(waited ? Reason.TAXED : Reason.TAXING);
    allowance.setRoom((double) heap.freeBytes(), forecasts.flow().bytesPerSecond());
    allowance.shortTicks = true;
  }

  @Override
  public double tax() {
    return setup.tax();
  }

  @Override
  public long balance(long sharedBytes) {
    return budget.balance();
  }

  private void restart(HeapReading heap) {
    CycleForecast forecast = forecasts.cycles();
    phase = heap.phase;
    cycles = heap.cycles;
    phaseStartNanos = heap.nowNanos;
    phaseSeconds = forecast.phaseSeconds(heap.phase);
    allocatedAtStart = forecasts.flow().allocatedBytes();
    paidUnits = 0;
    if (heap.phase == GcPhase.IDLE) {
      setup.forIdle(heap.maxBytes, idleSlackPercent);
      return;
    }
    double work =
        switch (heap.phase) {
          case EVACUATION -> forecast.expectedReclaimedBytes();
          case UPDATE_REFS -> (double) heap.usedBytes;
          default -> forecast.expectedLiveBytes(heap.maxBytes);
        };
    setup.forPhase(heap.phase, (long) work, heap.freeBytes(), cycleSlackPercent, surcharge);
  }
}
