package dev.allocpacer.pacing.control;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.sensor.HeapSensor;
import dev.allocpacer.gc.steering.CollectorRequest;
import dev.allocpacer.gc.steering.GcSteering;
import dev.allocpacer.pacing.account.FairShares;
import dev.allocpacer.pacing.account.WaitLedger;
import dev.allocpacer.pacing.admission.Admission;
import dev.allocpacer.pacing.direct.CollectionRequests;
import dev.allocpacer.pacing.history.History;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.signal.WaiterCounts;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.rate.WaitBudget;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.threads.Host;
import java.util.concurrent.atomic.AtomicLong;

/** One tick: read the heap, ask the policy, answer the heavy tasks and feed the budget. */
public final class Controller {
  /** Time for which the controller did not run, as in a pause, earns no more than this. */
  private static final double MAX_GRANT_SECONDS = 0.02;

  /** The collector, as the controller sees and steers it. */
  public record Gc(
      Collector collector, HeapSensor sensor, GcSteering steering, CollectionRequests requests) {}

  /** What the controller shares with the application's threads. */
  public record Shared(
      ControlState control,
      ThreadTable threads,
      Budget budget,
      FairShares shares,
      RefillStats stats,
      WaiterCounts waiters,
      WaitLedger ledger,
      WaitBudget waits) {}

  private final Host host;
  private final Gc gc;
  private final Shared shared;
  private final Forecasts forecasts;
  private final Admission admission;
  private final History history;
  private final LightWork lightWork;
  private final DemandMeter meter;
  private final Canary canary;
  private final DelayMeter delays;
  private final TickSchedule schedule;
  private final ActivePolicy.Inputs inputs;
  private final HeapReading heap = new HeapReading();
  private final Demand demand = new Demand();
  private final Allowance allowance = new Allowance();
  private final AtomicLong troubles = new AtomicLong();
  private final AtomicLong ticks = new AtomicLong();
  private volatile ActivePolicy policy;
  private long decidedNanos;

  public Controller(
      Host host, Gc gc, Shared shared, Forecasts forecasts, Admission admission, History history) {
    this.host = host;
    this.gc = gc;
    this.shared = shared;
    this.forecasts = forecasts;
    this.admission = admission;
    this.history = history;
    heap.nowNanos = host.nanoTime();
    decidedNanos = heap.nowNanos;
    demand.processors = host.processors();

    lightWork = new LightWork(shared.threads, heap.nowNanos);
    meter = new DemandMeter(lightWork, shared.shares, shared.stats, shared.waiters, heap.nowNanos);
    canary = new Canary(host, shared.budget.lease());
    delays = new DelayMeter(canary, heap.nowNanos);
    schedule = new TickSchedule(demand.processors);
    inputs =
        new ActivePolicy.Inputs(
            gc.collector,
            forecasts,
            shared.waits,
            shared.budget.taxed(),
            setup -> history.recordTax(heap.nowNanos, setup));
    policy = ActivePolicy.of(shared.control.rules().settings(), inputs, null);
  }

  /** Takes new options: all of them, or none if it throws. */
  public void reconfigure(Settings settings) {
    Rules rules = new Rules(settings, host.nanoTime());
    policy = ActivePolicy.of(settings, inputs, policy);
    shared.control.setRules(rules);
  }

  /** Any thread may call it. */
  public void noteTrouble() {
    troubles.incrementAndGet();
  }

  public TaskMemory taskMemory() {
    return admission.view();
  }

  public LightDelay lightDelay() {
    return delays.view();
  }

  public Canary canary() {
    return canary;
  }

  public long ticks() {
    return ticks.get();
  }

  /** Returns how long to sleep before the next tick. */
  public long tick() {
    ControlState control = shared.control;
    gc.sensor.read(heap);
    long nowNanos = host.nanoTime();
    double seconds = (nowNanos - heap.nowNanos) / 1e9;
    heap.nowNanos = nowNanos;
    forecasts.update(heap, control.armed() ? meter.measure(nowNanos, seconds, demand) : 0);
    ticks.incrementAndGet();
    shared.budget.lease().renew(nowNanos);
    boolean tasks = admission.observe(heap, control.armed());
    boolean calm =
        !tasks && !control.armed() && allowance.reason == Reason.NONE && !canary.isMeasuring();
    if (schedule.needsDecision(heap, troubles.get(), control.rules()) || !calm) {
      decide((nowNanos - decidedNanos) / 1e9, control.rules());
      decidedNanos = nowNanos;
    }
    return schedule.sleepNanos(
        nowNanos, allowance, Math.min(allowance.roomBytes, admission.unclaimedBytes()));
  }

  private void decide(double seconds, Rules rules) {
    boolean steers = rules.enforced() && rules.settings().steerGc();
    demand.troubles = troubles.get();
    demand.enforced = rules.enforced();
    demand.canCollect = steers && gc.steering.canCollect();
    demand.collecting = gc.requests.pending();
    demand.maySteer = steers;
    demand.counted = shared.control.armed();
    if (allowance.measuring) {
      lightWork.search(heap.nowNanos);
    }
    lightWork.report(heap.nowNanos, demand);
    delays.measure(heap, (long) (1e9 * seconds), demand);
    policy.decide(heap, demand, allowance);
    admission.decide(heap.nowNanos, rules, allowance, demand);
    shared.control.setCrammed(demand.crammed);
    shared.control.setOnlyWatches(allowance.reason == Reason.WATCHING);
    delays.decided(heap, demand, allowance);
    steer(steers);
    feedBudget(Math.min(seconds, MAX_GRANT_SECONDS));
    if (allowance.armed != shared.control.armed()) {
      shared.shares.reset(demand);
      shared.control.arm(allowance.armed);
    }
    history.record(seconds, heap, forecasts.flow(), demand, allowance, shared.ledger.totalNanos());
  }

  private void steer(boolean steers) {
    // A pause of G1's that finds no free region to copy into becomes a full collection.
    boolean tooFull =
        gc.collector == Collector.G1
            && heap.freeBytes() < 2 * heap.granuleBytes + heap.maxBytes / 100;
    CollectorRequest request = allowance.request;
    if (tooFull && request != CollectorRequest.NONE) {
      request = CollectorRequest.STAND_BY;
    }
    gc.steering.apply(steers ? request : CollectorRequest.NONE);
    if (allowance.collect && !tooFull) {
      gc.requests.ask();
    }
  }

  private void feedBudget(double seconds) {
    boolean overhead = allowance.reason == Reason.GC_OVERHEAD;
    shared.control.setShareCause(overhead ? WaitCause.GC_OVERHEAD : WaitCause.HEAP);
    long balanceBytes = shared.shares.grant(allowance, seconds);
    history.gauges().setBudget(policy.policy().balance(balanceBytes), policy.policy().tax());
  }
}
