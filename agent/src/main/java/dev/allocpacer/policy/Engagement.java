package dev.allocpacer.policy;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.BackOff;
import java.time.Duration;

/**
 * Whether to pace the rate.
 *
 * <pre>
 *   IDLE <-> WATCHING -> PACING -> STOOD_DOWN -> WATCHING
 *                          ^ |         ^
 *                          | v         |
 *            BACKLOG <-- DRAINING -----+
 * </pre>
 */
final class Engagement {
  enum Stage {
    IDLE,
    /** The sites count, to learn who is heavy before anybody has to wait. */
    WATCHING,
    PACING,
    /** Live data fills the heap. Those who allocate most are held, to see whether it shrinks. */
    DRAINING,
    /** It did shrink. They may add to it only as much as is consumed. */
    BACKLOG,
    STOOD_DOWN
  }

  /** After arming, a second thread may take this long to get hooks and show itself. */
  private static final long ALONE_NANOS = 500_000_000;

  /** A stage outlasts its cause by this long, or by this many cycles, so as not to flap. */
  private static final double LINGER_SECONDS = 3;

  private static final double LINGER_CYCLES = 4;

  /** Live data that has not shrunk for this long, and a whole cycle, is a leak. */
  private static final double DRAIN_SECONDS = 1.5;

  /** It has shrunk when use reaches a new low by this share of the heap. */
  private static final double DRAINED_HEAPS = 0.005;

  /** Live data that grows past this share of the heap is tested for being a backlog, once. */
  private static final double BACKLOG_HEAPS = 0.55;

  /** A backlog is over when a collection leaves this share of the heap free below its ceiling. */
  private static final double BACKLOG_OVER_HEAPS = 0.15;

  private static final long FIRST_REST_NANOS = 30_000_000_000L;

  /** Under pressure that light work bears, the sites count for one lingering in this many. */
  private static final int LINGERS_PER_LOOK = 10;

  private final HeapFlow flow;
  private final CycleRecord cycle;
  private final Payoff payoff = new Payoff();
  private final Margin margin = new Margin();
  private final BackOff afterFailure = new BackOff(FIRST_REST_NANOS);
  private final BackOff afterEarlyEnd = new BackOff(FIRST_REST_NANOS);
  private final BackOff afterNoBacklog = new BackOff(FIRST_REST_NANOS);
  private final BackOff afterPassingGrowth = new BackOff(FIRST_REST_NANOS);
  private Stage stage = Stage.IDLE;
  private Reason reason = Reason.NONE;

  /** When the stage began, or its cause was last seen. */
  private long causeNanos;

  private long enteredNanos;
  private final Sighting troubled = new Sighting();
  private final Sighting grew = new Sighting();

  private long collections;
  private long collectedNanos;
  private long lowestUsedBytes;
  private int cyclesSinceCause;
  private int drainedCycles;
  private boolean drainedInCycle;
  private boolean drainMeasured;
  private boolean drainHeld;
  private boolean growthTested;
  private boolean testsGrowth;
  private double ceilingBytes;

  private boolean lastCycleNeedless;
  private boolean lastCycleFutile;
  private boolean tasksFillHeap;

  /** Something that goes on counting for one lingering after it was last seen. */
  private static final class Sighting {
    boolean lately;
    private long seenNanos;

    void update(boolean seen, long nowNanos, Room room) {
      seenNanos = seen ? nowNanos : seenNanos;
      lately = seen || (lately && !lingered(nowNanos - seenNanos, room));
    }
  }

  Engagement(HeapFlow flow) {
    this.flow = flow;
    cycle = new CycleRecord(flow);
  }

  Stage stage() {
    return stage;
  }

  Reason reason() {
    return reason;
  }

  void setTolerance(Duration tolerance) {
    payoff.setTolerance(tolerance);
  }

  /** Tells whether anybody would gain if heavy allocators waited for the collector. */
  boolean hasSomebodyToProtect(Demand demand) {
    return !demand.alone && (demand.lightWork || payoff.isUnconditional());
  }

  /** Tells whether the sites should count while watching, which costs a few percent. */
  boolean watchesClosely(long nowNanos, Demand demand) {
    double lingers = (nowNanos - enteredNanos) / 1e9 / LINGER_SECONDS;
    return lingers % LINGERS_PER_LOOK < 1
        || (payoff.believes(0, false) && hasSomebodyToProtect(demand));
  }

  /** Returns the use of the heap up to which a backlog may grow. */
  double ceilingBytes() {
    return ceilingBytes;
  }

  /** Tells whether light work stalls in spite of the waits, until a task ends and makes room. */
  boolean tasksFillHeap() {
    return tasksFillHeap;
  }

  double marginFactor() {
    return margin.factor();
  }

  void update(HeapReading heap, Demand demand, Room room, boolean trouble) {
    boolean holding = stage == Stage.PACING && hasSomebodyToProtect(demand);
    troubled.update(trouble, heap.nowNanos, room);
    grew.update(demand.liveDataGrows, heap.nowNanos, room);
    payoff.update(heap.nowNanos, demand, holding && demand.enforced);

    // Word of a stall comes only when its cycle has ended.
    boolean suffers = payoff.suffers() && (troubled.lately || room.isExhausted());
    if (suffers) {
      payoff.blameCollector(0);
    }
    if (trouble) {
      payoff.noteTrouble();
    }
    if (heap.collections() != collections || room.spareBytes() > 0) {
      collections = heap.collections();
      collectedNanos = heap.nowNanos;
    }
    if (cycle.update(heap, demand, room, holding && demand.enforced, trouble)) {
      cyclesSinceCause++;
      drainedInCycle = false;
      cycleEnded(heap, demand, room, holding);
      cycle.restart();
    }
    tasksFillHeap &= demand.tasksHoldMuch && !room.hasSpare();
    growthTested &= demand.liveBytes > BACKLOG_HEAPS * heap.maxBytes;
    if (stage.compareTo(Stage.PACING) <= 0
        && !growthTested
        && !growsForGood(heap)
        && demand.canCollect
        && demand.liveDataGrows
        && demand.liveBytes > testedAboveHeaps(heap) * heap.maxBytes) {
      growthTested = true;
      ceilingBytes = demand.liveBytes;
      beginDraining(heap, true);
    }
    switch (stage) {
      case IDLE, WATCHING -> watch(heap, demand, room, trouble, suffers);
      case PACING -> pace(heap, demand, room, trouble);
      case DRAINING -> drain(heap, demand, room);
      case BACKLOG -> followBacklog(heap, room);
      case STOOD_DOWN -> rest(heap, suffers);
    }
  }

  private void enter(Stage next, Reason why, HeapReading heap) {
    enteredNanos = next == stage ? enteredNanos : heap.nowNanos;
    stage = next;
    reason = why;
    lowestUsedBytes = heap.usedBytes;
    collectedNanos = heap.nowNanos;
    sawCause(heap);
  }

  private void sawCause(HeapReading heap) {
    causeNanos = heap.nowNanos;
    cyclesSinceCause = 0;
  }

  /** Waiting cannot help with data that has just been seen not to drain, such as a soft cache. */
  private boolean growsForGood(HeapReading heap) {
    return grew.lately && afterNoBacklog.isResting(heap.nowNanos);
  }

  private boolean isAlone(HeapReading heap, Demand demand) {
    // A lone loader must be seen through before the work that follows it begins.
    return demand.alone && heap.nowNanos - enteredNanos > ALONE_NANOS / (testsGrowth ? 5 : 1);
  }

  private static boolean lingered(long nanos, Room room) {
    return nanos / 1e9 > Math.max(LINGER_SECONDS, LINGER_CYCLES * room.cycleSeconds);
  }

  private void watch(HeapReading heap, Demand demand, Room room, boolean trouble, boolean suffers) {
    boolean expected = trouble || room.forecast != Reason.NONE;
    double stallSeconds = room.forecast == Reason.NONE ? 0 : room.stallSeconds;
    // Tasks that hold much take turns as it is, so pacing them costs little more.
    boolean worthIt =
        suffers
            || (expected
                && (demand.tasksProvedToHoldMuch
                    || payoff.believes(stallSeconds, room.stallIsSure)));
    if (growsForGood(heap)) {
      enter(Stage.WATCHING, Reason.WATCHING, heap);
    } else if (worthIt && hasSomebodyToProtect(demand)) {
      if (trouble || suffers) {
        // After a stall, light threads need room to catch up.
        margin.widen();
      }
      payoff.blameCollector(stallSeconds);
      enter(Stage.PACING, trouble || suffers ? Reason.TROUBLE : room.forecast, heap);
    } else if (worthIt) {
      enter(Stage.WATCHING, demand.alone ? Reason.ALONE : Reason.NOBODY, heap);
    } else if (expected
        || (room.waitingHelps
            && Room.runway(room.spareBytes(), flow.bytesPerSecond()) < room.armingSeconds)) {
      enter(Stage.WATCHING, Reason.WATCHING, heap);
    } else if (stage == Stage.WATCHING && lingered(heap.nowNanos - causeNanos, room)) {
      enter(Stage.IDLE, Reason.NONE, heap);
    }
  }

  private void pace(HeapReading heap, Demand demand, Room room, boolean trouble) {
    if (trouble || room.forecast != Reason.NONE || demand.waiting || demand.queueing) {
      sawCause(heap);
    }
    if (payoff.paid()) {
      afterFailure.succeeded();
    }
    if (!hasSomebodyToProtect(demand) && heap.nowNanos - enteredNanos > ALONE_NANOS) {
      enter(Stage.WATCHING, demand.alone ? Reason.ALONE : Reason.NOBODY, heap);
    } else if (growsForGood(heap) || payoff.guessEnded()) {
      enter(Stage.WATCHING, Reason.WATCHING, heap);
    } else if (payoff.failed()) {
      afterFailure.failed(heap.nowNanos);
      enter(Stage.STOOD_DOWN, Reason.NOT_PAYING, heap);
    } else if (payoff.couldBear(room.usualStallSeconds)
        && !afterEarlyEnd.isResting(heap.nowNanos)) {
      payoff.forgetSuffering();
      endEarly(heap);
    } else if (lingered(heap.nowNanos - causeNanos, room)) {
      enter(Stage.IDLE, Reason.NONE, heap);
    } else if (demand.enforced
        && !demand.alone
        && lingered((heap.nowNanos - collectedNanos) / 2, room)) {
      enter(Stage.STOOD_DOWN, Reason.STUCK, heap);
    }
  }

  /** If that is a mistake and pacing comes back, the next try is later. */
  private void endEarly(HeapReading heap) {
    afterEarlyEnd.failed(heap.nowNanos);
    enter(Stage.IDLE, Reason.NONE, heap);
  }

  private void beginDraining(HeapReading heap, boolean forGrowth) {
    enter(Stage.DRAINING, Reason.GROWING, heap);
    testsGrowth = forGrowth;
    drainedCycles = 0;
    drainMeasured = false;
    drainHeld = false;
    drainedInCycle = false;
  }

  private void drain(HeapReading heap, Demand demand, Room room) {
    if (heap.usedBytes < lowestUsedBytes - DRAINED_HEAPS * heap.maxBytes) {
      lowestUsedBytes = heap.usedBytes;
      drainedCycles += drainedInCycle ? 0 : 1;
      drainedInCycle = true;
      sawCause(heap);
    }
    long nanos = heap.nowNanos - causeNanos;
    drainHeld |= demand.waiting;
    if (isAlone(heap, demand)) {
      enter(Stage.WATCHING, Reason.ALONE, heap);
    } else if (testsGrowth && isFarBelowCeiling(heap)) {
      endBacklog(heap);
    } else if (testsGrowth && !drainHeld && !demand.liveDataGrows) {
      // It has stopped by itself, as when a cache has been loaded.
      growthTested = false;
      enter(Stage.WATCHING, Reason.WATCHING, heap);
    } else if (testsGrowth && drainedCycles > 2) {
      // The first collections free garbage whatever the live data does.
      ceilingBytes = Math.min(ceilingBytes, (BACKLOG_HEAPS + BACKLOG_OVER_HEAPS) * heap.maxBytes);
      enter(Stage.BACKLOG, Reason.GROWING, heap);
    } else if (!testsGrowth && room.hasSpare()) {
      enter(Stage.PACING, Reason.GROWING, heap);
    } else if (cyclesSinceCause > 0 ? nanos / 1e9 > DRAIN_SECONDS : lingered(nanos, room)) {
      // Data that has grown and stays is no leak yet, for as long as there is room beside it.
      boolean leak = !testsGrowth;
      if (testsGrowth) {
        afterNoBacklog.failed(heap.nowNanos);
      }
      enter(leak ? Stage.STOOD_DOWN : Stage.WATCHING, leak ? Reason.LEAK : Reason.WATCHING, heap);
    }
  }

  private boolean isFarBelowCeiling(HeapReading heap) {
    return heap.usedBytes < ceilingBytes - BACKLOG_OVER_HEAPS * heap.maxBytes;
  }

  private void endBacklog(HeapReading heap) {
    if ((heap.nowNanos - enteredNanos) / 1e9 < DRAIN_SECONDS) {
      afterPassingGrowth.failed(heap.nowNanos);
    }
    growthTested = false;
    enter(Stage.WATCHING, Reason.WATCHING, heap);
  }

  /** Data that has lately grown and died at once, as a query's result does, may grow further. */
  private double testedAboveHeaps(HeapReading heap) {
    return BACKLOG_HEAPS
        + (afterPassingGrowth.isResting(heap.nowNanos) ? 2 * BACKLOG_OVER_HEAPS : 0);
  }

  private void followBacklog(HeapReading heap, Room room) {
    if (isFarBelowCeiling(heap)) {
      endBacklog(heap);
    } else if (heap.usedBytes < lowestUsedBytes - DRAINED_HEAPS * heap.maxBytes) {
      lowestUsedBytes = Math.max(heap.usedBytes, (long) ceilingBytes);
      sawCause(heap);
    } else if (lingered(heap.nowNanos - causeNanos, room)) {
      enter(Stage.WATCHING, Reason.WATCHING, heap);
    }
  }

  private void rest(HeapReading heap, boolean suffers) {
    boolean over =
        switch (reason) {
          case STUCK -> collectedNanos == heap.nowNanos;
          case LEAK -> false; // Only a cycle that frees plenty ends it.
          case EVENT_LOOPS -> !afterFailure.isResting(heap.nowNanos);
          default -> suffers || !afterFailure.isResting(heap.nowNanos);
        };
    if (over && !suffers) {
      payoff.forgetFailure();
    }
    if (over) {
      enter(Stage.WATCHING, Reason.WATCHING, heap);
    }
  }

  private void cycleEnded(HeapReading heap, Demand demand, Room room, boolean holding) {
    if (!cycle.troubledDespitePacing()) {
      margin.narrow();
    } else if (room.cautionHelps()) {
      margin.widen();
    }
    boolean needless = holding && cycle.hadRoomForWhatWasWithheld();
    boolean futile =
        holding
            && demand.loopsAllocateMost
            && (cycle.troubledDespitePacing() || cycle.freedTooLittle(room));

    if (stage == Stage.DRAINING && !drainMeasured) {
      // Use after a cycle includes what was allocated during it, so only two such can be compared.
      drainMeasured = true;
      lowestUsedBytes = heap.usedBytes;
      sawCause(heap);
    }
    if (reason == Reason.LEAK && cycle.freedPlenty(room)) {
      enter(Stage.WATCHING, Reason.WATCHING, heap);
    } else if (futile && lastCycleFutile) {
      afterFailure.failed(heap.nowNanos);
      enter(Stage.STOOD_DOWN, Reason.EVENT_LOOPS, heap);
    } else if (holding && !futile && cycle.freedTooLittle(room) && !demand.tasksHoldMuch) {
      beginDraining(heap, false);
    } else if (needless && lastCycleNeedless && !afterEarlyEnd.isResting(heap.nowNanos)) {
      endEarly(heap);
    }
    tasksFillHeap = cycle.freedTooLittle(room) && cycle.troubledDespitePacing();
    lastCycleNeedless = needless;
    lastCycleFutile = futile;
  }
}
