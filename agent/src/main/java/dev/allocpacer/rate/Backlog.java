package dev.allocpacer.rate;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.steering.CollectorRequest;

/**
 * Holds the heavy allocators when live data is about to fill the heap, for as long as it then
 * shrinks. Data that does not shrink is tested twice: briefly as it passes the ceiling, and for
 * longer when the collector has failed. After that it is left to fail as a leak.
 */
final class Backlog {
  /** From here on Shenandoah collects without being asked, and G1 is about to lose its reserve. */
  static final double CEILING_HEAPS = 0.85;

  /** A hold ends when the data is back below this share of the heap. */
  private static final double RELEASE_HEAPS = 0.75;

  /** Time for the producer's code to get its hooks, and for light work to be found. */
  private static final double NOTICE_SECONDS = 2;

  /**
   * A test ends when the data has not shrunk for this long. G1 frees nothing until much is dead.
   */
  static final double FIRST_TEST_SECONDS = 1;

  private static final double LAST_TEST_SECONDS = 2.5;

  /** A test ends after this long even if the collector has not finished looking. */
  static final double MAX_TEST_SECONDS = 10;

  /** Held threads get this share of the heap a second, which is next to nothing. */
  private static final double HELD_HEAPS_PER_SECOND = 0.001;

  private final Growth growth;
  private final boolean concurrent;
  private final WaitBudget budget;
  private final Timer sinceGrowth = new Timer();
  private final Timer sinceProgress = new Timer();
  private final Timer sinceCollectorRan = new Timer();

  /** The live data that the last notable change left, by collections of the whole heap. */
  private double levelBytes;

  private boolean failedWhenFull;
  private boolean testedOnce;
  private boolean leaks;

  /** Whether this data has been seen to drain, so that holding its producer is no longer a test. */
  private boolean drains;

  /** How often it has shrunk in a hold, since it last took less than half of the heap. */
  private int shrinks;

  /** The size of the data when the last hold ended. */
  private double releasedBytes;

  // The present hold.
  private boolean holding;
  private boolean lastChance;
  private boolean shrank;
  private double lowestBytes;

  /** Collections of the whole heap that began after the hold did, or since the data shrank. */
  private int looks;

  /** Takes whether the collector is ZGC or Shenandoah. */
  Backlog(HeapFlow flow, boolean concurrent, WaitBudget budget) {
    growth = new Growth(flow, concurrent);
    this.concurrent = concurrent;
    this.budget = budget;
  }

  /** Tells whether data that filled the heap has failed the last test, and is still there. */
  boolean leaks() {
    return leaks;
  }

  /**
   * Tells whether most new bytes stay alive, so that more time would not let them be freed. Only
   * pauses measure that well enough.
   */
  boolean surelyGrows() {
    return !concurrent && growth.mostlyStaysTwice();
  }

  boolean fillsHeap(HeapReading heap) {
    return growth.provenBytes() > CEILING_HEAPS * heap.maxBytes;
  }

  /**
   * Adds its decision to the allowance, and returns whether it holds the heavy allocators.
   *
   * @param trouble whether the collector has just failed
   * @param paced whether the rate is being paced, which keeps data away from the heap's end too
   */
  boolean decide(
      HeapReading heap,
      Demand demand,
      Room room,
      boolean trouble,
      boolean paced,
      Allowance allowance) {
    boolean looked = growth.update(heap, demand.counted);
    followLevel(heap, looked);
    failedWhenFull =
        (trouble || failedWhenFull) && growth.expectedBytes() > CEILING_HEAPS * heap.maxBytes;
    if (holding) {
      followHold(heap, demand, room, looked);
    }
    // While heavy tasks queue for room, the data is theirs, and it shrinks only if they run.
    boolean mayHold = demand.enforced && !leaks && !demand.taskLacksRoom;
    if (!holding && mayHold) {
      boolean grown = fillsHeap(heap) && sinceGrowth.seconds(heap.nowNanos) < room.lingerSeconds();
      boolean failing =
          failedWhenFull
              && ((growth.mostlyStaysTwice() && !growth.hasFallen()) || grown)
              && (drains || !budget.isEmpty(heap.nowNanos));
      boolean near = isNear(heap, demand, room, paced);
      if (near) {
        allowance.arm(Reason.WATCHING);
        allowance.measuring = true;
        allowance.shortTicks = true;
        allowance.request = CollectorRequest.STAND_BY;
      }
      boolean hasCompany = demand.lightWork || (demand.counted && !demand.alone);
      boolean due =
          near
              && growth.expectedBytes() > CEILING_HEAPS * heap.maxBytes
              && (drains || (hasCompany && growth.keepsItsPace()));
      if (!failing && !due) {
        return false;
      }
      // A test counts from the first wait. In a heap that has run out, the JVM holds everybody.
      if (demand.waiting || (failing && heap.freeBytes() < heap.granuleBytes)) {
        begin(heap, failing);
      }
    } else if (!holding) {
      return false;
    }
    hold(heap, demand, allowance);
    return true;
  }

  private void followLevel(HeapReading heap, boolean looked) {
    double changeBytes = growth.provenBytes() - levelBytes;
    if (looked && Math.abs(changeBytes) > Growth.NOTABLE_HEAPS * heap.maxBytes) {
      sinceGrowth.restartIf(levelBytes > 0 && changeBytes > 0, heap.nowNanos);
      levelBytes += changeBytes;
    }
    boolean high = growth.expectedBytes() > RELEASE_HEAPS * heap.maxBytes;
    testedOnce &= high || !budget.isFull(heap.nowNanos);
    leaks &= high && !budget.isHalfFull(heap.nowNanos);
    if (growth.expectedBytes() <= heap.maxBytes / 2.0) {
      drains = false;
      shrinks = 0;
    }
  }

  /** Tells whether data that may be a backlog would fill the heap within seconds. */
  private boolean isNear(HeapReading heap, Demand demand, Room room, boolean paced) {
    if (drains) {
      return growth.secondsUntil(CEILING_HEAPS * heap.maxBytes) < room.lingerSeconds();
    }
    return !testedOnce
        && !paced
        && !growth.hasFallen()
        && !demand.tasksHoldMuch
        && growth.mostlyStays()
        && growth.expectedBytes() > heap.maxBytes / 2.0
        && growth.secondsUntil((double) heap.maxBytes)
            < Math.max(NOTICE_SECONDS, 2 * room.cycleSeconds)
        && budget.isHalfFull(heap.nowNanos);
  }

  private void begin(HeapReading heap, boolean failing) {
    holding = true;
    lastChance = failing;
    shrank = false;
    lowestBytes = failing ? growth.provenBytes() : 0;
    looks = heap.oldCycleRunning || heap.mixedPending ? -1 : 0;
    sinceProgress.restart(heap.nowNanos);
    sinceCollectorRan.restart(heap.nowNanos);
  }

  private void followHold(HeapReading heap, Demand demand, Room room, boolean looked) {
    long now = heap.nowNanos;
    sinceCollectorRan.restartIf(heap.oldCycleRunning || looked, now);
    if (looked) {
      looks++;
      if (growth.keptBytes() < lowestBytes - Growth.NOTABLE_HEAPS * heap.maxBytes) {
        shrank = true;
        shrinks++;
        drains = true;
        looks = 1;
        sinceProgress.restart(now);
      }
      // If all that was added since the last hold is gone, the producer no longer adds to the data.
      drains &= shrank || looks < 1 || growth.keptBytes() > releasedBytes;
      // The first look frees garbage whatever the live data does, so it only sets the level.
      lowestBytes = looks == 1 ? growth.keptBytes() : lowestBytes;
    }
    double seconds = sinceProgress.seconds(now);
    double maxSeconds =
        demand.canCollect ? MAX_TEST_SECONDS : Math.min(MAX_TEST_SECONDS, room.lingerSeconds());
    // A collector that can be neither asked nor hurried stops when it has room.
    boolean blind = !demand.canCollect && sinceCollectorRan.seconds(now) > FIRST_TEST_SECONDS / 2;
    // A known backlog must shrink in every hold, or its producer's garbage would pass for one.
    boolean high = growth.expectedBytes() > RELEASE_HEAPS * heap.maxBytes;
    boolean relieved = !high && (shrank || !drains);
    if (relieved || blind || !demand.enforced) {
      holding = false;
      releasedBytes = blind ? 0 : growth.keptBytes() - Growth.NOTABLE_HEAPS * heap.maxBytes;
      budget.spend(drains ? 0 : seconds, now);
      shrinks += relieved && !shrank ? 1 : 0;
      if (shrank || (drains && high)) {
        growth.assume(1);
      }
    } else if (seconds > (high && (lastChance || drains) ? LAST_TEST_SECONDS : FIRST_TEST_SECONDS)
        && (looks > 1 || seconds > maxSeconds)) {
      holding = false;
      budget.spend(seconds, now);
      leaks = high && lastChance && !shrank;
      drains = false;
      shrinks = 0;
      growth.assume(0);
      testedOnce = true;
      failedWhenFull = false;
    }
  }

  /**
   * Takes how many collections have shown the data to shrink. One may be a cache that was dropped.
   */
  static void holdProducer(HeapReading heap, int shrinks, Allowance allowance) {
    allowance.bound(
        shrinks > 1 ? Reason.BACKLOG : Reason.GROWING, 0, 0, HELD_HEAPS_PER_SECOND * heap.maxBytes);
  }

  private void hold(HeapReading heap, Demand demand, Allowance allowance) {
    holdProducer(heap, shrinks, allowance);
    allowance.measuring = true;
    if (!holding) {
      allowance.request = CollectorRequest.STAND_BY;
    } else if (concurrent) {
      boolean idle = !demand.collecting && !heap.oldCycleRunning;
      allowance.collect = idle && demand.canCollect;
      allowance.hurry = idle && !demand.canCollect && demand.maySteer && heap.phase == GcPhase.IDLE;
    } else {
      // G1 ignores this during a marking, and the sensor only guesses when one is running.
      allowance.request = CollectorRequest.COLLECT;
    }
  }
}
