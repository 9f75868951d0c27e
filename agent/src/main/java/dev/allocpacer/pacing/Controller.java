package dev.allocpacer.pacing;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.CollectorRequest;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.HeapSensor;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import dev.allocpacer.policy.Reason;
import dev.allocpacer.policy.TaxSetup;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;

/** One tick: read the heap, ask the policy, and feed the budget. A tick allocates nothing. */
final class Controller {
  private static final double FASTEST_TICK_SECONDS = 0.002;
  private static final double ARMED_TICK_SECONDS = 0.02;
  private static final double IDLE_TICK_SECONDS = 0.1;

  /** Time for which the controller did not run, as in a pause, earns no more than this. */
  private static final double LONGEST_GRANT_SECONDS = 0.02;

  /** A thread is alone once no other has refilled for this long. */
  private static final long ALONE_NANOS = 10_000_000_000L;

  /** The largest recent allocation and crowd are forgotten over about this time. */
  private static final double LARGEST_SECONDS = 2;

  final Forecasts forecasts = new Forecasts();
  final Gauges gauges = new Gauges();
  final Timeline timeline = new Timeline();
  final AtomicLong troubles = new AtomicLong();
  final AtomicLong ticks = new AtomicLong();

  private final Board board;
  private final Budget budget;
  private final HeapSensor sensor;
  private final FairShares shares;

  private final Turns turns;
  private final CollectionRequests requests;
  private final WaitLedger ledger;
  private final Journal journal;
  private final Collector collector;
  private final HeapReading heap = new HeapReading();
  private final Stillness stillness = new Stillness();
  private final Demand demand = new Demand();
  private final Allowance allowance = new Allowance();
  private final long jvmStartNanos =
      System.nanoTime() - ManagementFactory.getRuntimeMXBean().getUptime() * 1_000_000;

  private volatile Steering steering;
  private Reason announced = Reason.NONE;
  private long companyNanos;
  private long decidedNanos;

  Controller(
      Board board,
      Budget budget,
      Collector collector,
      HeapSensor sensor,
      FairShares shares,
      Turns turns,
      CollectionRequests requests,
      WaitLedger ledger,
      Journal journal) {
    this.board = board;
    this.budget = budget;
    this.collector = collector;
    this.sensor = sensor;
    this.shares = shares;

    this.turns = turns;
    this.requests = requests;
    this.ledger = ledger;
    this.journal = journal;
    steering = Steering.of(board.rules.settings, forecasts, collector, null);
    demand.processors = Runtime.getRuntime().availableProcessors();
    heap.nowNanos = System.nanoTime();
    decidedNanos = heap.nowNanos;
    companyNanos = heap.nowNanos - ALONE_NANOS;
  }

  void reconfigure(Settings settings) {
    steering = Steering.of(settings, forecasts, collector, steering);
  }

  long uptimeMillis(long nowNanos) {
    return (nowNanos - jvmStartNanos) / 1_000_000;
  }

  /** Returns how long to sleep before the next tick. */
  long tick() {
    sensor.read(heap);
    long nowNanos = System.nanoTime();
    double seconds = (nowNanos - heap.nowNanos) / 1e9;
    heap.nowNanos = nowNanos;
    long counted = board.armed ? measureDemand(seconds) : 0;
    forecasts.update(heap, counted);
    ticks.incrementAndGet();
    budget.lease().renew(nowNanos);
    boolean calm = !board.armed && allowance.reason == Reason.NONE;
    if (!stillness.lasts(heap, troubles.get(), board.rules) || !calm) {
      decide((nowNanos - decidedNanos) / 1e9);
      decidedNanos = nowNanos;
    }
    return (long) (1e9 * sleepSeconds());
  }

  private double sleepSeconds() {
    if (!allowance.armed && stillness.isDormant(heap.nowNanos)) {
      return IDLE_TICK_SECONDS;
    }
    double slowest = allowance.armed ? ARMED_TICK_SECONDS : IDLE_TICK_SECONDS;
    return Math.max(FASTEST_TICK_SECONDS, Math.min(slowest, allowance.tickSeconds));
  }

  private void decide(double seconds) {
    demand.troubles = troubles.get();
    demand.enforced = board.rules.enforced;
    boolean steers = demand.enforced && board.rules.settings.steerGc();
    demand.canCollect = steers && requests.steering.canCollect();
    demand.collecting = requests.pending();
    steering.decide(heap, demand, allowance);
    requests.steering.apply(steers ? allowance.request : CollectorRequest.NONE);
    apply(seconds);
    record(seconds);
  }

  private long measureDemand(double seconds) {
    long counted = shares.measure(seconds, demand);
    demand.waiting |= board.taxWaiters.get() > 0;
    long largest = board.largestBytes;
    board.largestBytes = 0;
    double kept = LARGEST_SECONDS / (LARGEST_SECONDS + seconds);
    demand.largestBytes = Math.max(largest, (long) (demand.largestBytes * kept));
    demand.waiters = Math.max(board.waiters.get(), demand.waiters * kept);
    demand.maxDelaySeconds = board.rules.maxDelayNanos / 1e9;
    if (board.company) {
      board.company = false;
      companyNanos = heap.nowNanos;
    }
    demand.alone = heap.nowNanos - companyNanos > ALONE_NANOS;
    return counted;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the controller writes the epoch.
  private void apply(double seconds) {
    board.shareCause = allowance.reason == Reason.GC_OVERHEAD ? Cause.GC_OVERHEAD : Cause.HEAP;
    shares.grant(allowance, Math.min(seconds, LONGEST_GRANT_SECONDS));
    turns.tick(allowance, demand, heap.nowNanos, board.rules.maxDelayNanos);
    if (allowance.collect) {
      requests.ask();
    }
    TaxSetup restart = allowance.restart;
    if (restart != null) {
      budget.taxed().restart(restart.budgetUnits(), restart.tax());
      journal.post(uptimeMillis(heap.nowNanos), null, restart);
      gauges.tax = restart.tax();
    }
    if (board.rules.taxed) {
      budget.taxed().payIn(allowance.progressUnits);
      gauges.budgetBytes = budget.taxed().balance();
    } else {
      gauges.tax = 1;
      gauges.budgetBytes = shares.balanceBytes();
    }
    if (allowance.armed != board.armed && !board.stopped) {
      shares.reset(demand);
      board.rested = false;
      board.epoch = board.epoch + 1;
      board.armed = allowance.armed;
      AllocPacerHook.arm(allowance.armed);
    }
  }

  private void record(double seconds) {
    long atMillis = uptimeMillis(heap.nowNanos);
    gauges.update(seconds, heap, forecasts.flow(), demand, allowance);
    Reason notable = allowance.reason.notable() ? allowance.reason : Reason.NONE;
    if (!notable.state().equals(announced.state())) {
      announced = notable;
      journal.post(atMillis, notable, null);
    }
    if (timeline.tick(atMillis, seconds, heap, allowance)) {
      timeline.add(
          atMillis,
          forecasts.flow().allocatedBytes(),
          ledger.totalNanos(),
          heap.collections(),
          demand.troubles);
    }
  }
}
