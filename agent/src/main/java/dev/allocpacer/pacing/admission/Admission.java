package dev.allocpacer.pacing.admission;

import dev.allocpacer.config.Mode;
import dev.allocpacer.config.PolicyName;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.CollectorRequest;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.signal.Entrance;
import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import dev.allocpacer.policy.Reason;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.threads.Host;

/**
 * Lets heavy tasks go on, the oldest first, for as long as all of them can finish. The others wait,
 * near their start if possible, where they hold little memory and few locks. No method allocates.
 */
public final class Admission {
  /**
   * Tasks share this much of what the rest of the live data leaves. What an ended one held stays
   * until an old collection, beside what the next one builds.
   */
  private static final double ROOM_SHARE = 0.5;

  /**
   * Tasks of known size that all fit in this share are left alone, for as long as the collector
   * copes.
   */
  private static final double ALL_FIT_SHARE = 0.75;

  /** Up to this share, a task may go past older ones that are waiting for something else. */
  private static final double MAX_SHARE = 0.85;

  /**
   * Tasks that need this share or less have as much again set aside, so as not to queue for long.
   */
  private static final double SMALL_SHARE = 0.1;

  /** A task that has allocated nothing for this long may be waiting for one that is held. */
  private static final long BLOCKED_NANOS = 1_000_000_000;

  /** One that has run this many times as long as another needs will not end soon enough for it. */
  private static final int FAR_LONGER = 10;

  /** Held tasks bring no cycle about, and only a cycle can show that they need not be held. */
  private static final long STALE_NANOS = 1_000_000_000;

  /** One that has allocated this many heaps is a loop, whose end would free nothing. */
  private static final int ENDLESS_HEAPS = 8;

  /** The sites stay armed for this long after the room was last half claimed. */
  private static final long LINGER_NANOS = 2_000_000_000;

  private final Entrance entrance;
  private final RefillStats stats;
  private final HeapFlow flow;
  private final Claims claims = new Claims();
  private final boolean concurrent;
  private final KindSizes sizes;
  private final Survivors survivors;
  private final Turns turns;
  private final TaskScan scan;
  private final VirtualThreadProbe probe = new VirtualThreadProbe();
  private final Peaks peaks = new Peaks();
  private final Runaways runaways = new Runaways(claims, peaks);
  private final double heavyBytes;
  private long lastNanos;
  private long crowdedNanos;
  private long lackedRoomNanos;
  private boolean wasArmed;
  private boolean cycleRunning;
  private long cycleNanos;

  // Of the pass over the claims that is under way.
  private double freeBytes;
  private double roomBytes;
  private double heldBytes;
  private double claimedBytes;
  private double smallClaimedBytes;

  /** What the older tasks that are running are known to need on top of what they hold. */
  private double promisedBytes;

  /** The shortest time for which any older task that is worth waiting for has run. */
  private long olderRanNanos;

  private boolean olderHolds;
  private boolean allFit;

  public Admission(
      Host host,
      Collector collector,
      ThreadTable threads,
      Entrance entrance,
      RefillStats stats,
      HeapFlow flow) {
    concurrent = collector.isConcurrent();
    sizes = new KindSizes(collector);
    turns = new Turns(host, claims, sizes);
    this.entrance = entrance;
    this.stats = stats;
    this.flow = flow;
    heavyBytes = Task.HEAVY_HEAPS * host.maxHeapBytes();
    lastNanos = host.nanoTime();
    crowdedNanos = lastNanos - LINGER_NANOS;
    lackedRoomNanos = crowdedNanos;
    cycleNanos = lastNanos;
    survivors = new Survivors(claims, sizes, flow, concurrent);
    scan = new TaskScan(threads, claims, sizes, heavyBytes, lastNanos);
  }

  /** Brings the tasks' accounts up to date, and returns whether there are any. */
  public boolean observe(HeapReading heap, boolean armed) {
    if (armed != wasArmed) {
      wasArmed = armed;
      scan.restartScale();
    }
    // Ended tasks go first, so that a thread's next one finds the kind's size known.
    long nanos = heap.nowNanos - lastNanos;
    lastNanos = heap.nowNanos;
    boolean announced = entrance.takeWhetherAnnounced();
    observeClaims(0, heap, nanos);
    int known = claims.count();
    boolean scanned =
        scan.update(announced, flow.allocatedBytes(), roomBytes, stats, heap.nowNanos);
    observeClaims(known, heap, 0);
    survivors.update(heap);
    cycleRunning = heap.oldCycleRunning || heap.phase != GcPhase.IDLE;
    cycleNanos = cycleRunning ? heap.nowNanos : cycleNanos;
    freeBytes = Math.max(0, heap.maxBytes - heap.reserveBytes - survivors.restBytes());
    roomBytes = ROOM_SHARE * freeBytes;
    peaks.update(claims, sizes, survivors.restBytes());
    runaways.observe(heap, freeBytes, survivors.lastSurvivorBytes());
    entrance.setMaxArrayBytes(
        (long) (heap.maxBytes - heap.reserveBytes - survivors.cleanRestBytes()));
    if (scanned) {
      probe.update(heap.nowNanos, scan.virtualBytesPerSecond(), roomBytes);
    }
    return announced || claims.count() > 0;
  }

  private void observeClaims(int from, HeapReading heap, long nanos) {
    for (int i = claims.count() - 1; i >= from; i--) {
      Claim claim = claims.get(i);
      if (!claim.observe(heap.nowNanos, nanos, scan.virtualScale(), sizes)) {
        survivors.ended(claim);
        claim.teach(sizes);
        claims.remove(i);
      } else if (claim.allocatedBytes() > (double) ENDLESS_HEAPS * heap.maxBytes
          && !Runaways.mayBecomeOne(claim, heap)) {
        survivors.dismissed(claim);
        claim.dismiss();
        claims.remove(i);
      }
    }
  }

  /** Answers every heavy task, and tells the policy how they stand. */
  public void decide(long nowNanos, Rules rules, Allowance allowance, Demand demand) {
    Settings settings = rules.settings();
    boolean on = settings.policy() == PolicyName.ADAPTIVE && settings.mode() != Mode.OFF;
    heldBytes = claims.heldBytes(sizes, roomBytes);
    claimedBytes = heldBytes;
    smallClaimedBytes = 0;
    promisedBytes = 0;
    sizes.beginTick();
    olderRanNanos = Long.MAX_VALUE;
    olderHolds = false;

    allFit =
        allowance.turns == Allowance.ANY_NUMBER
            && claims.knownNeedBytes(sizes) <= ALL_FIT_SHARE * freeBytes;
    boolean guessed = false;
    runaways.decide(rules, demand);
    turns.beginTick(nowNanos, rules, demand);
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      Identity identity = claim.thread().lastIdentity();
      boolean free =
          !on
              || identity == null
              || identity.isExempt()
              || claim.queuedNanos() >= rules.maxQueueNanos();
      // A collection learns nothing from a held task that has no new bytes to show.
      guessed |= sizes.isGuessed(claim.kind()) && claim.unjudgedBytes() > heavyBytes;
      boolean fits = takeRoom(claim, free, rules, nowNanos);
      lackedRoomNanos = fits ? lackedRoomNanos : nowNanos;
      claim.answer(
          !runaways.holds(claim)
              && (free || (fits && turns.take(claim, rules, allowance, demand))));
    }
    demand.taskLacksRoom = lackedRoomNanos == nowNanos;
    demand.heavyTasks = claims.count() > 0;
    demand.tasksHoldMuch = heldBytes + survivors.deadBytes() > roomBytes / 2;
    demand.tasksProvedToHoldMuch = claims.provenBytes(2 * heavyBytes) > roomBytes / 2;
    demand.liveBytes = survivors.restBytes();
    demand.crammed = survivors.crammed();
    demand.liveDataGrows = survivors.restGrows();
    boolean crowded = claims.count() > 1 && claimedBytes > roomBytes / 2;
    crowdedNanos = crowded || lackedRoomNanos == nowNanos ? nowNanos : crowdedNanos;
    if (on && (nowNanos - crowdedNanos < LINGER_NANOS || probe.isOn(nowNanos))) {
      allowance.arm(nowNanos - lackedRoomNanos < LINGER_NANOS ? Reason.NO_ROOM : Reason.WATCHING);
    }
    if (runaways.isChecking()) {
      allowance.arm(Reason.NO_ROOM);
      runaways.askForCollection(concurrent, allowance, demand);
    } else if (lackedRoomNanos == nowNanos && demand.maySteer) {
      askForCollection(guessed, allowance, demand);
    }
    double usualBytes = sizes.largestPeakBytes();
    // One task always has room, however large its kind is.
    double openBytes =
        claims.count() == 0 ? Math.max(roomBytes, usualBytes) : roomBytes - claimedBytes;
    boolean open = allowance.turns == Allowance.ANY_NUMBER && lackedRoomNanos != nowNanos;
    entrance.publish(
        !on ? Long.MAX_VALUE : open ? (long) openBytes : -1,
        (long) usualBytes,
        on && allowance.armed);
  }

  /** A collector that sees no need yet is asked to make room, or to show what is really held. */
  private void askForCollection(boolean guessed, Allowance allowance, Demand demand) {
    boolean littered = survivors.deadBytes() > roomBytes / 2;
    if (concurrent) {
      boolean due = littered || guessed || lastNanos - cycleNanos > STALE_NANOS;
      allowance.collect |= demand.canCollect && due && !demand.collecting && !cycleRunning;
    } else if (guessed) {
      allowance.hurry = true;
    } else if (littered) {
      allowance.request = CollectorRequest.COLLECT;
    } else if (allowance.request == CollectorRequest.NONE) {
      allowance.request = CollectorRequest.STAND_BY;
    }
  }

  /** Any thread may call it. */
  public TaskMemory view() {
    return entrance.aborts().addTo(peaks.view());
  }

  /** Returns how much may be allocated before the tasks could have filled their room. */
  public double unclaimedBytes() {
    return Math.max(0, freeBytes - heldBytes);
  }

  /** Returns whether the task can finish beside the older ones, and if so sets its room aside. */
  private boolean takeRoom(Claim claim, boolean free, Rules rules, long nowNanos) {
    // It asks what the older ones need, so it comes before this one's need is added.
    long patienceNanos = patienceNanos(claim, rules);
    double need = claim.heldBytes() + claim.growthBytes();
    if (sizes.peakBytes(claim.kind()) == 0) {
      // Until one of them has ended, each is taken to be like the older ones of its kind.
      need = sizes.mostNeededInFlight(claim.kind(), need);
    }
    double growth = claim.trust(sizes, roomBytes) * (need - claim.heldBytes());
    boolean matters = need > heavyBytes;
    boolean fits = free || allFit || !matters || claimedBytes + growth <= roomBytes;
    if (!fits && olderRanNanos >= patienceNanos) {
      fits =
          !olderHolds
              || heldBytes + promisedBytes + claim.knownGrowthBytes() <= MAX_SHARE * freeBytes;
    }
    if (!fits && smallClaimedBytes + need <= SMALL_SHARE * freeBytes) {
      smallClaimedBytes += need;
      return true;
    }
    claimedBytes += fits ? growth : 0;
    olderHolds |= matters;
    // Nobody waits for a task that streams or is blocked.
    if (matters && !claim.streams() && claim.idleNanos(nowNanos) < BLOCKED_NANOS) {
      olderRanNanos = Math.min(olderRanNanos, claim.runningNanos());
      promisedBytes += fits ? claim.knownGrowthBytes() : 0;
    }
    return fits;
  }

  /** Returns how long an older task may have run and still be worth this one's waiting. */
  private long patienceNanos(Claim claim, Rules rules) {
    long usualNanos = sizes.runningNanos(claim.kind());
    if (usualNanos > 0) {
      return Math.min(rules.maxQueueNanos(), FAR_LONGER * usualNanos);
    }
    // An older one of its own kind is as likely to end as it is itself.
    boolean first = sizes.mostNeededInFlight(claim.kind(), 0) == 0;
    return rules.maxQueueNanos() / (first ? FAR_LONGER : 1);
  }
}
