package dev.allocpacer.policy;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.CollectorRequest;
import dev.allocpacer.gc.HeapReading;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Lets greedy lanes have all the free memory but a headroom, so that they wait for the collector
 * and nobody else has to: {@code rate = max(floor, (free - headroom) / spendSeconds)}.
 */
public final class AdaptivePolicy implements Policy {
  /** They may always take this share of the headroom while the collector frees nothing. */
  private static final double FLOOR_SHARE = 0.1;

  /** Of that, this share is left however little is free. */
  private static final double MIN_OF_FLOOR = 0.2;

  /** While live data drains they get this share of the heap a second, which is next to nothing. */
  private static final double DRAINING_HEAPS_PER_SECOND = 0.001;

  /**
   * A crowd that is let go all at once takes the processors from the collector and from light
   * threads. So spending is spread over this long for each further waiter of each processor.
   */
  private static final double SECONDS_PER_WAITER = 0.0125;

  private static final double MAX_CROWD_SECONDS = 0.1;

  /** What may be saved up covers a late tick, or a waiter's sleep. */
  private static final double BURST_SECONDS = 0.02;

  private final Forecasts forecasts;
  private final @Nullable Room room;
  private final Engagement engagement;
  private final TurnCount turns = new TurnCount();

  private long troubles = -1;

  public AdaptivePolicy(Forecasts forecasts, Collector collector) {
    this.forecasts = forecasts;
    engagement = new Engagement(forecasts.flow());
    room =
        switch (collector) {
          case ZGC, ZGC_GENERATIONAL -> HeapRoom.ofZgc(forecasts);
          case SHENANDOAH, SHENANDOAH_GENERATIONAL -> HeapRoom.ofShenandoah(forecasts);
          case G1 -> new OldGenerationRoom(forecasts);
          // Nothing is concurrent, so there is nothing to wait for.
          case SERIAL, PARALLEL, OTHER -> null;
        };
  }

  /** Takes the delay of light work that is not worth any throughput. Any thread may call it. */
  public void setTolerance(Duration tolerance) {
    engagement.setTolerance(tolerance);
  }

  @Override
  public void decide(HeapReading heap, Demand demand, Allowance allowance) {
    double rate = forecasts.flow().bytesPerSecond();
    if (room == null) {
      allowance.setRoom((double) heap.freeBytes(), rate);
      return;
    }
    // Trouble from before this policy was chosen is no reason to engage.
    boolean trouble = troubles >= 0 && demand.troubles != troubles;
    troubles = demand.troubles;
    room.measure(heap, demand, engagement.marginFactor());
    allowance.setRoom(room.freeBytes, rate);
    engagement.update(heap, demand, room, trouble);
    allowance.measuring = engagement.stage() != Engagement.Stage.IDLE;
    switch (engagement.stage()) {
      case IDLE, WATCHING -> {
        turns.restart(heap.nowNanos);
        allowance.reason = engagement.reason();
        allowance.armed = allowance.measuring && engagement.watchesClosely(heap.nowNanos, demand);
        // Only short ticks would show that light work has begun beside them.
        allowance.shortTicks = allowance.armed && demand.helpersOnly;
      }
      case PACING -> pace(heap, demand, room, trouble, allowance);
      case DRAINING -> drain(heap, demand, room, 0, allowance);
      case BACKLOG ->
          drain(heap, demand, room, engagement.ceilingBytes() - heap.usedBytes, allowance);
      case STOOD_DOWN -> {
        allowance.reason = engagement.reason();
        // Memory that is taken as fast as it is freed shows only in the refills' counts.
        allowance.armed = allowance.reason == Reason.LEAK && room.spareBytes() < 0 && rate > 0;
      }
    }
  }

  private void pace(
      HeapReading heap, Demand demand, Room room, boolean trouble, Allowance allowance) {
    if (!engagement.hasSomebodyToProtect(demand)) {
      allowance.arm(demand.alone ? Reason.ALONE : Reason.NOBODY);
      return;
    }
    allowance.arm(engagement.reason());
    allowance.request = room.request;
    allowance.shortTicks = true;
    boolean tight = trouble || demand.waiting || room.isTight();
    allowance.turns = turns.update(heap.nowNanos, tight, demand.queueing, room.cycleSeconds);
    if (room.waitingHelps && !engagement.tasksFillHeap()) {
      hold(room, demand, allowance);
    }
  }

  private void hold(Room room, Demand demand, Allowance allowance) {
    double spare = Math.max(0, room.spareBytes());
    double crowdSeconds =
        Math.min(MAX_CROWD_SECONDS, (demand.waiters / demand.processors - 1) * SECONDS_PER_WAITER);
    double rate = spare / Math.max(room.spendSeconds, crowdSeconds);
    double burst = Math.min(spare, rate * BURST_SECONDS) + demand.largestBytes;

    allowance.bound(engagement.reason(), rate, burst, floor(room, demand));
  }

  /**
   * The floor is there to start the collector, and to let a task that holds much end. Otherwise a
   * collector that is at work needs what is left more.
   */
  private static double floor(Room room, Demand demand) {
    double left =
        room.collectorIdles || demand.tasksProvedToHoldMuch
            ? 1
            : Math.min(1, room.freeBytes / room.headroomBytes);
    return Math.max(MIN_OF_FLOOR, left * left) * FLOOR_SHARE * room.headroomBytes / room.drySeconds;
  }

  /** Takes how much the live data may grow, as if all that is allocated stayed alive. */
  private static void drain(
      HeapReading heap, Demand demand, Room room, double spareBytes, Allowance allowance) {
    if (demand.alone || !demand.counted) {
      allowance.arm(demand.alone ? Reason.ALONE : Reason.WATCHING);
      return;
    }
    // Only a collection shows whether live data shrinks. Unless we can ask, allocation starts it.
    double floor =
        demand.canCollect ? DRAINING_HEAPS_PER_SECOND * heap.maxBytes : floor(room, demand);
    double rate = Math.max(0, spareBytes) / MAX_CROWD_SECONDS;
    allowance.bound(Reason.GROWING, rate, Math.max(rate, floor) * BURST_SECONDS, floor);
    // What one cycle has found is collected before the next begins.
    boolean due = demand.waiting && rate < floor && !heap.oldCycleRunning;
    allowance.request = heap.mixedPending ? CollectorRequest.COLLECT : CollectorRequest.STAND_BY;
    allowance.collect = due && demand.canCollect && !demand.collecting && !heap.mixedPending;
  }
}
