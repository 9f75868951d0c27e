package dev.allocpacer.policy;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import org.jspecify.annotations.Nullable;

/**
 * Lets heavy allocators have all the free memory but a headroom, and makes them wait for the
 * collector in everyone else's stead. It engages on a forecast or on evidence of trouble, and lets
 * go when waiting is no longer needed or does not help.
 */
public final class AdaptivePolicy implements Policy {
  /** Sites are armed this long before the headroom is reached, to learn who is heavy. */
  private static final double ARMING_SECONDS = 0.1;

  /** Heavy allocators may always take this share of the room's headroom while nothing is freed. */
  private static final double FLOOR_SHARE = 0.1;

  private static final double LEAST_OF_FLOOR = 0.2;

  /** Below this rate a JVM is at rest, and its ticks must cost next to nothing. */
  private static final double QUIET_BYTES_PER_SECOND = 1e6;

  private static final double QUIET_TICK_SECONDS = 0.05;

  /**
   * A crowd that is let go all at once takes the processors from the collector and from light
   * threads, and its members sleep so long that the heap is slow to show what they were granted. At
   * this many waiters for each processor, spending is spread over a few of their sleeps.
   */
  private static final double FULL_CROWDING = 8;

  private static final double CROWD_SECONDS = 0.1;

  /** Covers a late tick, or a waiter's sleep. */
  private static final double BURST_SECONDS = 0.02;

  /** Less than all, since threads hold credit that the heap does not show yet. */
  private static final double BURST_SHARE = 0.75;

  private final Forecasts forecasts;
  private final @Nullable Room room;
  private final Verdict verdict;
  private final Need need = new Need();
  private final TurnCount turns = new TurnCount();
  private final Drain drain = new Drain();
  private Reason engaged = Reason.NONE;

  private boolean watching;
  private long watchedNanos;

  private long troubles;

  public AdaptivePolicy(Forecasts forecasts, Collector collector) {
    this.forecasts = forecasts;
    verdict = new Verdict(forecasts.flow());

    room =
        switch (collector) {
          case ZGC, ZGC_GENERATIONAL -> HeapRoom.ofZgc(forecasts);
          case SHENANDOAH, SHENANDOAH_GENERATIONAL -> HeapRoom.ofShenandoah(forecasts);
          case G1 -> new OldGenerationRoom(forecasts);
          // Nothing is concurrent, so there is nothing to wait for.
          case SERIAL, PARALLEL, OTHER -> null;
        };
  }

  @Override
  public void decide(HeapReading heap, Demand demand, Allowance allowance) {
    double rate = forecasts.flow().bytesPerSecond();
    if (room == null) {
      allowance.runwaySeconds = Room.runway((double) heap.freeBytes(), rate);
      return;
    }
    boolean trouble = demand.troubles != troubles;
    troubles = demand.troubles;
    room.measure(heap, demand, verdict.caution());
    allowance.runwaySeconds = Room.runway(room.freeBytes, rate);
    // At most half of the room can go unseen between two ticks.
    allowance.tickSeconds =
        room.freeBytes / (2 * Math.max(2 * rate, Demand.SUDDEN_BYTES_PER_SECOND));
    if (rate < QUIET_BYTES_PER_SECOND && heap.phase == GcPhase.IDLE) {
      allowance.tickSeconds = Math.max(allowance.tickSeconds, QUIET_TICK_SECONDS);
    }
    Reason standDown = verdict.judge(heap, demand, room, engaged != Reason.NONE, trouble);
    if (standDown != Reason.NONE) {
      allowance.reason = standDown;
      if (standDown == Reason.LEAK) {
        // Memory that is taken as fast as it is freed shows only in the refills' counts.
        watch(heap.nowNanos, room, rate, allowance);
      }
      return;
    }
    engageOrLetGo(heap, demand, room, trouble);
    if (engaged == Reason.NONE) {
      watch(heap.nowNanos, room, rate, allowance);
    } else if (demand.alone) {
      allowance.arm(Reason.ALONE);
      if (engaged != Reason.TROUBLE) {
        // A forecast made while data is loaded says nothing of the work that follows.
        engaged = Reason.NONE;
        watching = true;
        watchedNanos = heap.nowNanos;
      }
    } else {
      allowance.arm(engaged);
      allowance.request = room.request;
      allowance.tickSeconds = 0;
      allowance.turns =
          turns.update(
              heap.nowNanos,
              trouble || demand.waiting || demand.taskLacksRoom || room.isTight(),
              demand.queueing,
              room.cycleSeconds);
      if (room.waitingHelps) {
        hold(room, demand, allowance);
      }
      drain.decide(heap, demand, allowance);
    }
  }

  private void hold(Room room, Demand demand, Allowance allowance) {
    double spare = Math.max(0, room.spareBytes());
    double crowding = demand.waiters / demand.processors;
    double crowd = Math.max(0, Math.min(1, (crowding - 1) / FULL_CROWDING));
    double rate = spare / Math.max(room.spendSeconds, crowd * CROWD_SECONDS);
    double burst = Math.min(BURST_SHARE * spare, rate * BURST_SECONDS) + demand.largestBytes;
    if (!room.collectorIdles) {
      allowance.taskRoomBytes = spare;
    }
    // The floor is there to start the collector. One that is at work needs what is left more.
    double left = room.collectorIdles ? 1 : room.freeBytes / room.headroomBytes;
    double floor = Math.max(LEAST_OF_FLOOR, Math.min(1, left * left)) * FLOOR_SHARE;
    allowance.bound(engaged, rate, burst, floor * room.headroomBytes / room.drySeconds);
  }

  private void engageOrLetGo(HeapReading heap, Demand demand, Room room, boolean trouble) {
    Reason cause = trouble ? Reason.TROUBLE : room.forecast;
    if (cause != Reason.NONE && engaged == Reason.NONE) {
      engaged = cause;
      turns.restart(heap.nowNanos);
    }
    if (engaged != Reason.NONE && !need.update(heap, demand, room, cause)) {
      engaged = Reason.NONE;
    }
  }

  private void watch(long nowNanos, Room room, double rate, Allowance allowance) {
    if (room.waitingHelps && Room.runway(room.spareBytes(), rate) < ARMING_SECONDS) {
      watching = true;
      watchedNanos = nowNanos;
    }
    watching &= !Need.lingered(nowNanos - watchedNanos, room);
    if (watching) {
      allowance.arm(Reason.WATCHING);
    }
  }
}
