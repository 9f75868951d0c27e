package dev.allocpacer.rate;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import java.time.Duration;

/** Decides when the law of the rate applies. The package's description gives the whole rule. */
public final class AdaptivePolicy implements Policy {
  private enum Mode {
    OFF,
    PACING,
    RESTING
  }

  /** Delays are measured from this long before the headroom is reached. */
  private static final double WATCH_SECONDS = 0.1;

  private static final long FAILED_PAUSE_MILLIS = 25;

  /** Heavy tasks take turns for this long after the rate last held one back. */
  private static final double TURNS_SECONDS = 1;

  /** One stall is charged this much at most, so that it takes several to end pacing. */
  private static final double MAX_STALL_CHARGE_SECONDS = 1;

  /** While stalls go on without pacing, the sites count for a tenth of each such period. */
  private static final double SEARCH_PERIOD_SECONDS = 30;

  private final HeapFlow flow;
  private final Room room;
  private final WaitBudget budget;
  private final Backlog backlog;
  private final Stalls stalls = new Stalls();
  private final Easing easing = new Easing();
  private final Margin margin = new Margin();
  private final Timer sinceTick = new Timer();
  private final Timer sincePressure = new Timer();
  private final Timer sinceTrouble = new Timer();
  private final Timer sinceStall = new Timer();
  private final Timer sinceSearch = new Timer();
  private final Timer sinceWait = new Timer();
  private final Timer sinceNeeded = new Timer();
  private final Timer sinceCharge = new Timer();

  /** Written when the options change. */
  private volatile double toleranceSeconds;

  private Mode mode = Mode.OFF;
  private Reason reason = Reason.NONE;
  private long troubles = -1;
  private long pauseMillis;
  private long cycles;
  private long allocatedBytes;

  /** What the heavy allocators would have taken in this cycle while they waited. */
  private double withheldBytes;

  /** Takes a collector that {@link #paces} accepts. */
  public AdaptivePolicy(Forecasts forecasts, Collector collector, WaitBudget budget) {
    this.budget = budget;
    flow = forecasts.flow();
    backlog = new Backlog(flow, collector.isConcurrent(), budget);
    room =
        switch (collector) {
          case ZGC, ZGC_GENERATIONAL -> HeapRoom.ofZgc(forecasts);
          case SHENANDOAH, SHENANDOAH_GENERATIONAL -> HeapRoom.ofShenandoah(forecasts);
          default -> new OldGenerationRoom(forecasts);
        };
  }

  /** Tells whether the collector works beside the application, so that waiting gives it time. */
  public static boolean paces(Collector collector) {
    return collector.isConcurrent() || collector == Collector.G1;
  }

  /** Takes the delay of light work that is not worth any throughput. Any thread may call it. */
  public void setTolerance(Duration tolerance) {
    toleranceSeconds = tolerance.toNanos() / 1e9;
  }

  @Override
  public void decide(HeapReading heap, Demand demand, Allowance allowance) {
    long now = heap.nowNanos;
    // Nothing from before this policy was chosen is evidence.
    boolean first = troubles < 0;
    double seconds = first ? 0 : sinceTick.seconds(now);
    sinceTick.restart(now);
    long troublesNow = demand.troubles + heap.fullCollections;
    // A concurrent collector pauses for long only when it has failed, and reports that late.
    boolean paused =
        room.stallsUnreported() && heap.pauseMillis - pauseMillis > FAILED_PAUSE_MILLIS;
    boolean trouble = !first && (troublesNow != troubles || paused);
    troubles = troublesNow;
    pauseMillis = heap.pauseMillis;
    room.measure(heap, demand, margin.factor());
    allowance.setRoom(room.freeBytes, flow.bytesPerSecond());
    // A long pause in a full heap is half of the evidence on G1, but no verdict on pacing.
    boolean exhausted = room.isExhausted() && (room.stallsUnreported() || mode == Mode.OFF);
    double stallSeconds = stalls.detect(heap, demand, trouble || exhausted);
    boolean failed = trouble || (room.stallsUnreported() && stallSeconds > toleranceSeconds);
    sinceTrouble.restartIf(failed, now);
    if (backlog.decide(heap, demand, room, failed, mode == Mode.PACING, allowance)) {
      sinceCharge.restart(now);
    } else {
      if (backlog.leaks()) {
        rest(Reason.LEAK);
      }
      switch (mode) {
        case OFF -> watch(heap, demand, seconds, stallSeconds, allowance);
        case PACING -> pace(heap, demand, seconds, stallSeconds, allowance);
        case RESTING -> resume(heap);
      }
      if (mode == Mode.RESTING && !allowance.armed) {
        allowance.reason = reason;
      }
    }
    allocatedBytes = flow.allocatedBytes();
  }

  private boolean isRecent(Timer timer, long nowNanos) {
    return timer.seconds(nowNanos) < room.lingerSeconds();
  }

  private boolean isUnconditional() {
    return toleranceSeconds == 0;
  }

  private boolean hasSomebodyToProtect(Demand demand) {
    return isUnconditional() ? !demand.alone : demand.lightWork;
  }

  private void watch(
      HeapReading heap, Demand demand, double seconds, double stallSeconds, Allowance allowance) {
    long now = heap.nowNanos;
    boolean forecast = room.forecast != Reason.NONE;
    boolean tight = Room.runway(room.spareBytes(), flow.bytesPerSecond()) < WATCH_SECONDS;
    sincePressure.restartIf(forecast || (tight && room.waitingHelps), now);
    stalls.payOff(seconds, false);
    if (stallSeconds > toleranceSeconds) {
      stalls.add(stallSeconds, toleranceSeconds, heap, flow.allocatedBytes());
      sinceStall.restart(now);
    }
    if (isRecent(sinceTrouble, now)) {
      stalls.confirm();
    }
    if (!isRecent(sincePressure, now) && !isRecent(sinceTrouble, now)) {
      return;
    }
    allowance.measuring = true;
    boolean stalled = isRecent(sinceStall, now) && stalls.areConfirmed();
    boolean wanted =
        (stalled || forecast)
            && ((stalls.areEvidence() && !backlog.surelyGrows()) || isUnconditional());
    if (wanted && hasSomebodyToProtect(demand)) {
      start(heap, stalled ? Reason.TROUBLE : room.forecast);
      pace(heap, demand, 0, 0, allowance);
      return;
    }
    allowance.reason = !wanted ? Reason.WATCHING : demand.alone ? Reason.ALONE : Reason.NOBODY;
    // The sites count after a first stall, to learn who is heavy before anybody has to wait.
    sinceSearch.restartIf(stalled && sinceSearch.seconds(now) > SEARCH_PERIOD_SECONDS, now);
    boolean searching = sinceSearch.seconds(now) < SEARCH_PERIOD_SECONDS / 10;
    allowance.armed |= isUnconditional() || searching;
    // Only short ticks would show that light work has begun beside a job's own helpers.
    allowance.shortTicks |= searching && demand.helpersOnly;
  }

  private void start(HeapReading heap, Reason why) {
    mode = Mode.PACING;
    reason = why;
    if (why == Reason.TROUBLE) {
      // After a stall, light threads need room to catch up.
      margin.widen();
    }
    easing.restart(isUnconditional() ? 0 : stalls.unpacedBytesPerSecond());
    withheldBytes = 0;
    sinceNeeded.restart(heap.nowNanos);
    sinceCharge.restart(heap.nowNanos);
  }

  private void pace(
      HeapReading heap, Demand demand, double seconds, double stallSeconds, Allowance allowance) {
    long now = heap.nowNanos;
    double waitedSeconds = demand.waiting ? seconds : 0;
    double easedRate =
        easing.update(
            demand.taskLacksRoom ? seconds : waitedSeconds,
            flow.allocatedBytes() - allocatedBytes,
            room.cycleSeconds);
    if (heap.cycles != cycles) {
      cycles = heap.cycles;
      withheldBytes = 0;
      margin.narrow();
    }
    withheldBytes += demand.heavyBytesPerSecond * waitedSeconds;
    boolean failed = sinceTrouble.seconds(now) == 0;
    if (failed && demand.enforced && demand.delayWasPaced && room.cautionHelps()) {
      margin.widenOnce(cycles);
    }
    // Letting go for that reason is a trial, which takes budget.
    boolean worthPreventing = room.stallSeconds > toleranceSeconds || !budget.isHalfFull(now);
    boolean wouldStall = withheldBytes > room.surelyFreeBytes;
    stalls.payOff(seconds, true);
    boolean forecast = room.forecast != Reason.NONE;
    sinceNeeded.restartIf(
        stallSeconds > toleranceSeconds
            || (worthPreventing && (failed || wouldStall || forecast || demand.taskLacksRoom)),
        now);
    if (demand.enforced && !isUnconditional()) {
      // Delays are not measured in a crammed heap, so nothing shows that waiting helps there.
      boolean unproven =
          easedRate > 0
              || (demand.isCrammed(heap) && backlog.fillsHeap(heap))
              || (demand.waiting && room.freedTooLittle);
      budget.spend(unproven ? seconds : chargeFor(stallSeconds, now), now);
    }

    if (budget.isEmpty(now) && !isUnconditional()) {
      rest(whyItFailed(heap, demand, easedRate > 0));
    } else if (!isRecent(sinceNeeded, now) || !hasSomebodyToProtect(demand)) {
      mode = Mode.OFF;
      if (!worthPreventing) {
        stalls.forget();
        budget.spend(MAX_STALL_CHARGE_SECONDS, now);
      }
    } else if ((stalls.areForgotten() || (backlog.surelyGrows() && !demand.tasksHoldMuch))
        && !isUnconditional()) {
      mode = Mode.OFF;
      stalls.forget();
    } else {
      allowance.arm(reason);
      allowance.measuring = true;
      allowance.shortTicks = true;
      allowance.request = room.request;
      sinceWait.restartIf(demand.waiting || failed, now);
      allowance.oneAtATime = easedRate == 0 && sinceWait.seconds(now) < TURNS_SECONDS;
      if (room.waitingHelps) {
        Law.apply(room, demand, easedRate, reason, allowance);
      }
    }
  }

  /** Returns the time of pacing that a stall has spoilt, if it was not at least halved. */
  private double chargeFor(double stallSeconds, long nowNanos) {
    double lateSeconds = stallSeconds - Math.max(toleranceSeconds, stalls.usualSeconds() / 2);
    if (lateSeconds <= 0) {
      return 0;
    }
    double pacedSeconds = Math.min(MAX_STALL_CHARGE_SECONDS, sinceCharge.seconds(nowNanos));
    sinceCharge.restart(nowNanos);
    return Math.min(pacedSeconds, lateSeconds / Stalls.LATE_SHARE);
  }

  private Reason whyItFailed(HeapReading heap, Demand demand, boolean eased) {
    if (backlog.fillsHeap(heap)) {
      return Reason.LEAK;
    }
    if (demand.loopsAllocateMost) {
      return Reason.EVENT_LOOPS;
    }
    return eased ? Reason.TOO_COSTLY : Reason.NOT_PAYING;
  }

  private void rest(Reason why) {
    mode = Mode.RESTING;
    reason = why;
    stalls.forget();
  }

  private void resume(HeapReading heap) {
    if (backlog.leaks()) {
      return;
    }
    if (budget.isHalfFull(heap.nowNanos) || isUnconditional()) {
      mode = Mode.OFF;
    } else if (reason == Reason.LEAK && !backlog.fillsHeap(heap)) {
      reason = Reason.RESTING;
    }
  }
}
