package dev.allocpacer.rate;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.HeapReading;

/**
 * The policy for Serial and Parallel. They do nothing beside the application, so waiting gives them
 * no time, and it helps only against a backlog.
 *
 * <p>Only a full pause would show whether held data shrinks, and the agent asks for none. So when
 * growing data is about to fill the heap, the heavy allocators are held once, for a set time, and
 * the next collection is the verdict. If the data has still grown, or shrinks but still fills the
 * heap, the next hold is longer. Otherwise it is half as long. Data that grows in spite of two
 * holds in a row is a leak.
 */
public final class PausingPolicy implements Policy {
  /** Data grows if this share of the new bytes adds to it. */
  private static final double GROWING_SHARE = 0.25;

  private static final double LENGTHENING = 2.5;
  private static final double MIN_HOLD_SECONDS = 0.1;

  private final HeapFlow flow;
  private final WaitBudget budget;
  private final Growth growth;
  private final Timer sinceHold = new Timer();

  // As of the last collection.
  private long collections;
  private long fullCollections;
  private double keptBytes;
  private boolean suspected;
  private boolean grewDespiteHold;
  private int shrinks;
  private boolean leaks;

  /** The length of the hold before the next collection, or 0 while no backlog is suspected. */
  private double holdSeconds;

  private boolean holdHasBegun;

  public PausingPolicy(HeapFlow flow, WaitBudget budget) {
    this.flow = flow;
    this.budget = budget;
    growth = new Growth(flow, false);
  }

  @Override
  public void decide(HeapReading heap, Demand demand, Allowance allowance) {
    long now = heap.nowNanos;
    allowance.setRoom((double) heap.freeBytes(), flow.bytesPerSecond());
    growth.update(heap, demand.counted);
    if (heap.collections() != collections) {
      collected(heap);
    }
    boolean full = growth.expectedBytes() > Backlog.CEILING_HEAPS * heap.maxBytes;
    leaks &= full && !budget.isHalfFull(now);
    if (leaks) {
      allowance.reason = Reason.LEAK;
    }
    // The data of heavy tasks shrinks only if they run.
    if (!suspected || !demand.enforced || demand.taskLacksRoom || demand.tasksHoldMuch) {
      return;
    }
    allowance.arm(Reason.WATCHING);
    allowance.measuring = true;
    boolean hasProducer = demand.counted && !demand.alone && growth.keepsItsPace();
    if (full && !holdHasBegun && (holdSeconds > 0 || hasProducer)) {
      holdHasBegun = true;
      holdSeconds = holdSeconds > 0 ? holdSeconds : Backlog.FIRST_TEST_SECONDS;
      sinceHold.restart(now);
    }
    if (holdHasBegun && sinceHold.seconds(now) < holdSeconds) {
      Backlog.holdProducer(heap, shrinks, allowance);
    }
  }

  private void collected(HeapReading heap) {
    double changeHeaps = (growth.keptBytes() - keptBytes) / heap.maxBytes;
    // After a young collection, the old generation's garbage would pass for data.
    boolean proven = heap.fullCollections != fullCollections;
    collections = heap.collections();
    fullCollections = heap.fullCollections;
    keptBytes = growth.keptBytes();
    if (holdHasBegun) {
      holdHasBegun = false;
      judgeHold(heap, changeHeaps);
    }
    suspected =
        holdSeconds > 0
            || (proven
                && keptBytes > heap.maxBytes / 2.0
                && growth.share() >= GROWING_SHARE
                && !growth.hasFallen()
                && budget.isHalfFull(heap.nowNanos));
  }

  private void judgeHold(HeapReading heap, double changeHeaps) {
    boolean grew = changeHeaps > Growth.NOTABLE_HEAPS && growth.share() >= GROWING_SHARE;
    boolean shrank = changeHeaps < -Growth.NOTABLE_HEAPS;
    shrinks += shrank ? 1 : 0;
    boolean drainsSlowly = shrank && keptBytes > Backlog.CEILING_HEAPS * heap.maxBytes;
    // A hold that the collection has cut short proves no leak.
    boolean failed = grew && sinceHold.seconds(heap.nowNanos) >= holdSeconds;
    leaks = failed && grewDespiteHold;
    grewDespiteHold = failed && !leaks;
    budget.spend(leaks ? holdSeconds : 0, heap.nowNanos);
    holdSeconds =
        grew || drainsSlowly
            ? Math.min(LENGTHENING * holdSeconds, Backlog.MAX_TEST_SECONDS)
            : holdSeconds / 2;
    if (leaks || holdSeconds < MIN_HOLD_SECONDS) {
      holdSeconds = 0;
      shrinks = 0;
    } else {
      growth.assume(1);
    }
  }
}
