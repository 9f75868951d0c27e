package dev.allocpacer.gc.steering;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.PerfCounters;
import dev.allocpacer.gc.sensor.G1Counters;
import dev.allocpacer.gc.sensor.G1Counters.Pause;
import dev.allocpacer.gc.sensor.Generations;
import dev.allocpacer.gc.sensor.JvmG1Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Steers G1 by its periodic collections. One of those is whichever pause comes next in G1's cycle:
 * the start of a marking, the preparation of the mixed collections, or one of them. {@code
 * System.gc()} is no use, since even a concurrent one drops the pending mixed collections.
 *
 * <p>The controller, the cleaner and the housekeeper all call it, and its monitor guards its state.
 */
final class G1Steering implements GcSteering {
  private static final long SECOND = 1_000_000_000;

  /** A request that the controller has not renewed for this long has expired. */
  private static final long REQUEST_NANOS = SECOND;

  /** Cleanings that come more often than this need not wait for G1 to notice the flags again. */
  private static final long STAND_BY_NANOS = 5 * SECOND;

  /** Ends the wait for a marking that does not come. */
  private static final long MAX_MARKING_NANOS = 60 * SECOND;

  /** A remark, a cleanup and a remark: the last belongs to a marking that began meanwhile. */
  private static final int PAUSES_UNTIL_NEW_REMARK = 3;

  private static final long POLL_NANOS = 2_000_000;

  private final PeriodicFlags flags;
  private final PeriodicSwitch periodic;
  private final G1Counters counters;
  private final LongSupplier clockNanos;
  private final LongConsumer sleep;

  // Only the thread that reviews uses these two.
  private final HeapReading heap = new HeapReading();
  private boolean prepared;

  private CollectorRequest request = CollectorRequest.NONE;
  private long requestedNanos;
  private boolean markingWanted;
  private long standByUntilNanos;
  private boolean restored;
  private long pausesAskedFor;
  private long markingsAskedFor;

  G1Steering(
      PeriodicFlags flags, G1Counters counters, LongSupplier clockNanos, LongConsumer sleep) {
    this.flags = flags;
    periodic = new PeriodicSwitch(flags);
    this.counters = counters;
    this.clockNanos = clockNanos;
    this.sleep = sleep;
    standByUntilNanos = clockNanos.getAsLong();
  }

  static G1Steering ofThisJvm() {
    return new G1Steering(
        new JvmPeriodicFlags(),
        new JvmG1Counters(PerfCounters.ofThisJvm()),
        System::nanoTime,
        LockSupport::parkNanos);
  }

  @Override
  public synchronized void apply(CollectorRequest next) {
    boolean wasOn = periodic.isOn();
    request = next;
    requestedNanos = clockNanos.getAsLong();
    setSwitch();
    pausesAskedFor += periodic.isOn() && !wasOn ? 1 : 0;
  }

  @Override
  public void review() {
    expire();
    if (!prepared && canCollect()) {
      counters.readHeap(heap);
      // Early enough to spare the controller the work, and never in a heap that stays half empty.
      if (heap.usedBytes > heap.maxBytes / 2 && Generations.canReadPools(heap)) {
        flags.prepare();
        prepared = true;
      }
    }
  }

  private synchronized void expire() {
    if (clockNanos.getAsLong() - requestedNanos > REQUEST_NANOS) {
      request = CollectorRequest.NONE;
    }
    setSwitch();
    periodic.noticeUser();
  }

  private void setSwitch() {
    if (restored) {
      periodic.release();
    } else if (markingWanted
        || request == CollectorRequest.COLLECT
        || (request == CollectorRequest.COLLECT_SOON && !periodic.canStandBy())) {
      periodic.turnOn();
    } else if (request != CollectorRequest.NONE || clockNanos.getAsLong() - standByUntilNanos < 0) {
      periodic.standBy();
    } else {
      periodic.release();
    }
  }

  @Override
  public synchronized boolean canCollect() {
    return !restored && periodic.isUsable() && counters.countsMarkingPauses();
  }

  /** Returns at the marking's remark, which is where it finds the dead buffers. */
  @Override
  public void collect() {
    long deadlineNanos = clockNanos.getAsLong() + MAX_MARKING_NANOS;
    long fullCollections = counters.count(Pause.FULL);
    long youngCollections = counters.count(Pause.YOUNG);
    long remarkAt = counters.count(Pause.MARKING) + PAUSES_UNTIL_NEW_REMARK;
    try {
      wantMarking(true);
      while (counters.count(Pause.MARKING) < remarkAt
          && counters.count(Pause.FULL) == fullCollections
          && clockNanos.getAsLong() - deadlineNanos < 0
          && canCollect()) {
        long markingPauses = counters.count(Pause.MARKING);
        sleep.accept(POLL_NANOS);
        long youngNow = counters.count(Pause.YOUNG);
        // G1 runs a requested pause only between markings, so the next of their pauses is a remark.
        if (youngNow != youngCollections && counters.lastCauseAsksForMarking()) {
          remarkAt = Math.min(remarkAt, markingPauses + 1);
        }
        youngCollections = youngNow;
      }
    } finally {
      wantMarking(false);
    }
  }

  private synchronized void wantMarking(boolean wanted) {
    markingWanted = wanted;
    standByUntilNanos = clockNanos.getAsLong() + STAND_BY_NANOS;
    setSwitch();
    markingsAskedFor += wanted && periodic.isOn() ? 1 : 0;
  }

  @Override
  public synchronized void restore() {
    restored = true;
    setSwitch();
  }

  @Override
  public List<String> notes() {
    long pauses;
    long markings;
    boolean leftAlone;
    synchronized (this) {
      pauses = pausesAskedFor;
      markings = markingsAskedFor;
      leftAlone = !periodic.isUsable();
    }
    List<String> notes = new ArrayList<>();
    if (pauses > 0) {
      notes.add(asked("to collect early, while there was room to evacuate into", pauses));
    }
    if (markings > 0) {
      notes.add(asked("for a concurrent marking, to have dead direct buffers cleaned", markings));
    }
    if (leftAlone) {
      notes.add(
          "G1's periodic collections have been configured by the user, so the agent leaves their"
              + " flags alone and cannot ask G1 to collect.");
    }
    return notes;
  }

  private static String asked(String what, long times) {
    return "The agent asked G1 "
        + what
        + (times == 1 ? ", once" : ", " + times + " times")
        + ". It sets G1PeriodicGCInterval and G1PeriodicGCSystemLoadThreshold for that while it"
        + " paces; steer-gc=false forbids it.";
  }
}
