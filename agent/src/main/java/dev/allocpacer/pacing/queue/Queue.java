package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.queue.Claim.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Decides which heavy tasks go on. A slowed task keeps its half-built result alive, so when tasks
 * do not fit together, the cure is to let some finish while the others wait. All shares here are of
 * the <em>room</em>: the usable heap, less the live data that belongs to no heavy task.
 *
 * <ol>
 *   <li><b>No queue on a prediction.</b> Nobody waits until the tasks in flight hold a third of the
 *       room. Nobody waits while all are of a known size and their peaks fit in four fifths.
 *   <li><b>The head goes on.</b> That is the oldest task that is not small, or else the largest.
 *       Others go on as far as their peaks fit in half of what it leaves, because ended tasks
 *       litter the other half. Tasks whose size cannot be told go on until all but the head hold a
 *       third, so that the head always has two thirds to finish in.
 *   <li><b>Tasks that are known to be small go on</b> until four fifths are held, so that they need
 *       not wait for the end of a large one.
 *   <li><b>A blocked queue widens.</b> If all the tasks that others wait for are blocked, they may
 *       themselves be waiting for a held one. The oldest waiter then goes on as far as it fits in
 *       the whole room, and those like the head as far as they fit in four fifths, each taken to be
 *       as large as the largest. If the queue stays blocked, one more gets the whole room each
 *       time, and all go on until they hold four fifths of it. The queue narrows again when its
 *       head ends.
 *   <li><b>A queue that stands still</b> for {@code max-queue-time} lets its oldest waiter go on
 *       regardless of room.
 *   <li><b>Nobody waits for a loop</b>, nor does a loop wait. What it holds is taken off the room.
 *   <li><b>The entrance.</b> A task of a heavy kind waits before its first line, where it holds no
 *       connection and no lock, for as long as an older one waits inside. A request that may be
 *       shed also waits there if its peak does not fit, since it cannot be refused later.
 * </ol>
 *
 * No method allocates.
 */
final class Queue {
  private static final double CROWDED = 1 / 3.0;
  private static final double ALL_FIT = 0.8;
  private static final double NEARLY_ALL_FIT = 0.7;
  private static final double SMALL = 1 / 16.0;

  /**
   * A task is a loop once it has allocated this many heaps, and twice as much as any of its kind.
   */
  private static final int LOOP_HEAPS = 2;

  /**
   * Or once it has run for this long, for {@code max-queue-time}, and twice as long as is usual.
   */
  private static final long LOOP_NANOS = 30_000_000_000L;

  private final Ledger ledger;
  private final double heapBytes;

  private @Nullable Claim head;

  /** How many waiters may use the whole room, and whether all may use four fifths of it. */
  private int passes;

  private boolean widest;

  private long movedNanos;
  private long oldCollectionsAtStart;

  // Of the latest pass.
  private double roomBytes;
  private double heldBytes;
  private double loopBytes;
  private double wantedBytes;
  private double neededBytes;
  private double neededAtEntranceBytes;
  private double largestBytes;
  private double headBytes;
  private double claimedBytes;
  private int tasks;
  private int passesLeft;
  private boolean anyUnknown;
  private boolean poolIsFull;
  private boolean holdsInside;
  private boolean holds;
  private boolean blocked;

  Queue(Ledger ledger, double heapBytes) {
    this.ledger = ledger;
    this.heapBytes = heapBytes;
  }

  double roomBytes() {
    return roomBytes;
  }

  /** Returns what collections have found the loops to hold. */
  double loopBytes() {
    return loopBytes;
  }

  /** Returns what the other tasks hold together. */
  double heldBytes() {
    return heldBytes;
  }

  /** Tells whether several tasks are near to what could make one of them wait. */
  boolean isNearlyCrowded() {
    return tasks > 1
        && wantedBytes > CROWDED / 2 * roomBytes
        && (anyUnknown || neededBytes > NEARLY_ALL_FIT * roomBytes);
  }

  /** Tells whether any task lacks room, and whether one that has begun does. */
  boolean holds() {
    return holds;
  }

  boolean holdsInside() {
    return holdsInside;
  }

  /** Tells whether tasks wait although the queue is as wide as it gets, and nothing moves. */
  boolean isStuck() {
    return holds && blocked && widest;
  }

  /** Tells whether the rest has been measured without its garbage since tasks began to wait. */
  boolean isRestConfirmed() {
    return ledger.oldCollections() != oldCollectionsAtStart;
  }

  @SuppressWarnings("ReferenceEquality") // Claims are told apart by identity.
  void ended(Claim claim, long nowNanos) {
    if (claim == head) {
      head = null;
      passes = 0;
      widest = false;
      movedNanos = nowNanos;
    }
  }

  /**
   * Finds the tasks that have become loops, and the loops that are building something after all.
   */
  void sortOutLoops(@Nullable Claim first, long maxQueueNanos, boolean afterOldCollection) {
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Kind kind = claim.kind();
      double maxBytes = Math.max(LOOP_HEAPS * heapBytes, 2 * kind.largestAllocatedBytes());
      long maxNanos = Math.max(Math.max(LOOP_NANOS, maxQueueNanos), 2 * kind.runningNanos());
      if (claim.stage() == Stage.INSIDE
          && (claim.allocatedInLap() > maxBytes || claim.ranInLapNanos() > maxNanos)) {
        claim.beginLap(Stage.LOOP);
        // The tasks that have waited for it may be loops too.
        widest |= holds && claim.equals(head);
      } else if (claim.stage() == Stage.LOOP
          && afterOldCollection
          && claim.survivedInLap() > CROWDED * (roomBytes + claim.heldBytes())) {
        claim.beginLap(Stage.INSIDE);
      }
    }
  }

  /**
   * Answers every task.
   *
   * @param suspect one that must wait whatever the room
   * @param on whether the options let any task wait for room
   * @param canCollect whether the agent can have the old generation collected
   */
  @SuppressWarnings("ReferenceEquality") // Claims are told apart by identity.
  void decide(
      @Nullable Claim first,
      @Nullable Claim suspect,
      boolean on,
      long maxQueueNanos,
      boolean canCollect,
      long nowNanos) {
    measure(first, canCollect);
    chooseHead(first);
    boolean queues =
        (holdsInside || wantedBytes > CROWDED * roomBytes)
            && (anyUnknown || neededBytes > ALL_FIT * roomBytes);
    boolean refuses = queues || neededBytes + neededAtEntranceBytes > ALL_FIT * roomBytes;

    Claim oldestWaiter = null;
    boolean anyInside = false;
    long idleNanos = Long.MAX_VALUE;
    boolean stuck = true;
    blocked = true;
    passesLeft = passes;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      boolean fits;
      if (claim.stage() == Stage.ENTRANCE) {
        double peakBytes = claim.kind().peakBytes();
        fits = !anyInside || widest || (peakBytes > 0 && isSmall(peakBytes));
      } else if (claim.stage() == Stage.LOOP || claim.lacksSlot()) {
        fits = true;
      } else {
        boolean small = claim != head && goesAsSmall(claim);
        boolean applies = claim.stage() == Stage.REFUSABLE ? refuses : queues;
        fits =
            claim == head
                || small
                || takeRoom(claim)
                || !applies
                || (claim.isOverdue() && claim.stage() == Stage.INSIDE);
        claim.setUrgent(claim == head || (small && !isOfHeadsKind(claim)));

        if (fits && (claim == head || (!small && oldestWaiter == null))) {
          blocked &= claim.progress().isBlocked();
          stuck &= claim.progress().isStuck();
          idleNanos = Math.min(idleNanos, claim.progress().idleNanos());
        }
      }
      fits |= !on || isProtected(claim);
      oldestWaiter = oldestWaiter == null && !fits ? claim : oldestWaiter;
      anyInside |= !fits && claim.stage() == Stage.INSIDE;
      claim.answer(fits && !claim.lacksSlot() && claim != suspect);
    }
    holdsInside = anyInside;
    holds = oldestWaiter != null;
    widest |= holds && stuck && passes > 0;
    watchMovement(oldestWaiter, idleNanos, maxQueueNanos, nowNanos);
  }

  private void measure(@Nullable Claim first, boolean canCollect) {
    // Only more allocation can show that a stuck queue's rest is garbage, unless the agent can ask.
    boolean doubted = widest && !canCollect && !isRestConfirmed();
    roomBytes = ledger.usableBytes() - (doubted ? ledger.lowestRestBytes() : ledger.restBytes());
    heldBytes = 0;
    loopBytes = 0;
    wantedBytes = 0;
    neededBytes = 0;
    neededAtEntranceBytes = 0;
    largestBytes = 0;
    tasks = 0;
    anyUnknown = false;
    poolIsFull = false;
    double arrayBytes = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {

      if (claim.stage() == Stage.LOOP) {
        roomBytes -= claim.heldBytes();
        loopBytes += claim.holding().survivedBytes();
      } else if (claim.stage() == Stage.REFUSABLE) {
        neededAtEntranceBytes += claim.needBytes();
      } else if (claim.stage() == Stage.INSIDE) {
        tasks++;
        heldBytes += claim.heldBytes();
        wantedBytes += claim.wantedBytes();
        neededBytes += claim.needBytes();
        largestBytes = Math.max(largestBytes, claim.heldBytes());
        anyUnknown |= !claim.isOfKnownSize();
        arrayBytes = Math.max(arrayBytes, claim.holding().pendingBytes());
      }
      poolIsFull |= claim.takesLastThread();
    }
    roomBytes = Math.max(0, roomBytes);
    // An array needs its room in one piece, so as much again must be free.
    neededBytes += arrayBytes;
  }

  /** Keeps the head for as long as it matters, so that no second task is half built beside it. */
  private void chooseHead(@Nullable Claim first) {
    Claim chosen = head != null && mayLead(head) ? head : null;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      if (mayLead(claim) && (chosen == null || rank(claim) > rank(chosen))) {
        chosen = claim;
      }
    }
    head = chosen;
    headBytes = chosen == null ? 0 : Math.max(chosen.wantedBytes(), chosen.kind().peakBytes());
    claimedBytes = heldBytes + (chosen == null ? 0 : headBytes - chosen.heldBytes());
  }

  /** A task whose pieces lack threads could finish only once many others had been let go on. */
  private double rank(Claim claim) {
    double needBytes = claim.needBytes();
    return (isSmall(needBytes) ? needBytes / heapBytes : 2)
        + (claim.runner().lacksThreads() ? 0 : 1);
  }

  private static boolean mayLead(Claim claim) {
    return (claim.stage() == Stage.INSIDE || claim.stage() == Stage.REFUSABLE)
        && !claim.lacksSlot();
  }

  private boolean goesAsSmall(Claim claim) {
    return claim.isOfKnownSize()
        && isSmall(claim.needBytes())
        && heldBytes + claim.wantedBytes() - claim.heldBytes() <= ALL_FIT * roomBytes;
  }

  /** Returns whether the task fits beside the older ones, and if so sets its growth aside. */
  private boolean takeRoom(Claim claim) {
    double growth = claim.needBytes() - claim.heldBytes();
    double limit = headBytes + (roomBytes - headBytes) / 2;
    boolean fits =
        claim.isOfKnownSize()
            && claimedBytes + growth <= (poolIsFull ? Math.max(limit, ALL_FIT * roomBytes) : limit);
    if (!fits
        && claim.stage() == Stage.INSIDE
        && !(claim.isOfKnownSize() && claim.kind().isEven())) {
      double afterBytes = claimedBytes + claim.wantedBytes() - claim.heldBytes();
      if (afterBytes - headBytes <= CROWDED * roomBytes && afterBytes <= ALL_FIT * roomBytes) {
        claimedBytes = afterBytes;
        return true;
      }
    }
    if (!fits && passes > 0) {
      boolean alike = isOfHeadsKind(claim);
      growth = alike ? Math.max(growth, largestBytes - claim.heldBytes()) : growth;
      fits = alike && claimedBytes + growth <= ALL_FIT * roomBytes;
      fits = fits || (passesLeft-- > 0 && claimedBytes + growth <= roomBytes);
    }
    if (!fits && widest && claim.stage() == Stage.INSIDE) {
      growth = claim.wantedBytes() - claim.heldBytes();
      fits = heldBytes + growth <= ALL_FIT * roomBytes;
      heldBytes += fits ? growth : 0;
    }
    claimedBytes += fits ? growth : 0;
    return fits;
  }

  private void watchMovement(
      @Nullable Claim oldestWaiter, long idleNanos, long maxQueueNanos, long nowNanos) {
    if (oldestWaiter == null) {
      movedNanos = nowNanos;
      oldCollectionsAtStart = passes == 0 ? ledger.oldCollections() : oldCollectionsAtStart;
      return;
    }
    if (idleNanos < nowNanos - movedNanos) {
      movedNanos = nowNanos - idleNanos;
    }
    if (blocked) {
      passes = Math.min(passes + 1, tasks + 1);
    }
    if (blocked && nowNanos - movedNanos > maxQueueNanos) {

      oldestWaiter.markOverdue();
      movedNanos = nowNanos;
    }
  }

  private boolean isOfHeadsKind(Claim claim) {
    return head != null && head.kind().equals(claim.kind());
  }

  private boolean isSmall(double bytes) {
    return bytes <= SMALL * roomBytes;
  }

  private static boolean isProtected(Claim claim) {
    Identity identity = claim.runner().identity();
    return identity == null || identity.isExempt();
  }
}
