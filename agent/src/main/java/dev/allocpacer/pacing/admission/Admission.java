package dev.allocpacer.pacing.admission;

import dev.allocpacer.config.Mode;
import dev.allocpacer.config.PolicyName;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.steering.CollectorRequest;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.queue.Standing;
import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.threads.Host;

/** The queue's part in each of the controller's ticks. */
public final class Admission {
  /** The sites stay armed for this long after the room was last nearly crowded. */
  private static final long LINGER_NANOS = 2_000_000_000;

  private final HeavyTasks tasks;
  private final HeapFlow flow;
  private final boolean concurrent;
  private final CollectionWatch collections;
  private final TaskScan scan;
  private final VirtualThreadProbe probe = new VirtualThreadProbe();
  private final Standing standing = new Standing();

  private long lastNanos;
  private long lastPauseMillis;
  private long crowdedNanos;
  private long lackedRoomNanos;
  private boolean cycleRunning;
  private boolean mixedPending;

  public Admission(
      Host host,
      Collector collector,
      ThreadTable threads,
      HeavyTasks tasks,
      RefillStats stats,
      HeapFlow flow) {
    this.tasks = tasks;
    this.flow = flow;
    concurrent = collector.isConcurrent();
    lastNanos = host.nanoTime();
    crowdedNanos = lastNanos - LINGER_NANOS;
    lackedRoomNanos = crowdedNanos;
    collections = new CollectionWatch(tasks, flow, concurrent);
    scan = new TaskScan(threads, tasks, stats, lastNanos);
  }

  /** Brings the tasks' accounts up to date, and returns whether there are any. */
  public boolean observe(HeapReading heap, boolean armed) {
    // A task is not blocked for standing still in a pause, or while it may be stalled in a cycle.
    long pausedNanos = (heap.pauseMillis - lastPauseMillis) * 1_000_000;
    cycleRunning = heap.oldCycleRunning || heap.phase != GcPhase.IDLE;
    boolean stalls = concurrent && cycleRunning && !TaskScan.hasSpareMemory(heap);
    long ranNanos = stalls ? 0 : Math.max(0, heap.nowNanos - lastNanos - pausedNanos);
    lastNanos = heap.nowNanos;
    lastPauseMillis = heap.pauseMillis;
    mixedPending = heap.mixedPending;

    tasks.observe(ranNanos, scan.virtual().scale(), TaskScan.hasSpareMemory(heap));
    if (scan.update(heap, flow.allocatedBytes(), armed)) {
      probe.update(heap.nowNanos, scan.virtual().bytesPerSecond(), standing.roomBytes() / 2);
    }

    collections.update(heap);
    return !tasks.isEmpty();
  }

  /** Answers every heavy task, and tells the policy how they stand. */
  public void decide(long nowNanos, Rules rules, Allowance allowance, Demand demand) {
    tasks.tick(demand.maySteer, allowance.oneAtATime, standing);
    demand.heavyTasks = !tasks.isEmpty();
    demand.taskLacksRoom = standing.lacksRoom();
    demand.tasksHoldMuch = standing.heldBytes() + standing.deadBytes() > standing.roomBytes() / 4;
    demand.liveBytes = standing.restBytes();
    demand.unheldBytes = standing.unheldBytes();
    demand.crammed = collections.isCrammed();

    Settings settings = rules.settings();
    if (settings.mode() == Mode.OFF) {
      return;
    }
    lackedRoomNanos = standing.lacksRoom() ? nowNanos : lackedRoomNanos;
    crowdedNanos = standing.isNearlyCrowded() ? nowNanos : crowdedNanos;
    if (nowNanos - lackedRoomNanos < LINGER_NANOS) {
      allowance.arm(Reason.NO_ROOM);
    } else if (!settings.maxConcurrent().isEmpty()) {
      allowance.arm(Reason.LIMITED);
    } else if (settings.policy() == PolicyName.ADAPTIVE
        && (nowNanos - crowdedNanos < LINGER_NANOS || probe.isOn(nowNanos))) {
      allowance.arm(Reason.WATCHING);
    }
    // A concurrent collector that the rate waits for is at work already.
    if (standing.lacksRoom() && demand.maySteer && !(concurrent && allowance.oneAtATime)) {
      askForCollection(allowance, demand);
    }
  }

  /**
   * Held tasks start no collection, so the agent asks for those that check estimates or make room.
   */
  private void askForCollection(Allowance allowance, Demand demand) {
    boolean littered = standing.deadBytes() > standing.roomBytes() / 4;
    boolean asks =
        standing.needsOldCollection() || (concurrent && (littered || standing.needsCollection()));
    if (demand.canCollect && asks) {
      allowance.collect |= !demand.collecting && !cycleRunning && !mixedPending;
    } else if (standing.needsCollection()) {
      allowance.hurry |= !(concurrent && cycleRunning);
    }
    if (littered || (asks && mixedPending)) {
      allowance.request = CollectorRequest.COLLECT;
    } else if (allowance.request == CollectorRequest.NONE) {
      allowance.request = CollectorRequest.STAND_BY;
    }
  }

  /** Any thread may call it. */
  public TaskMemory view() {
    return tasks.peaks().view();
  }

  /** Returns how much may be allocated before the queue must look again. */
  public double unclaimedBytes() {
    return Math.max(0, standing.roomBytes() - standing.heldBytes());
  }
}
