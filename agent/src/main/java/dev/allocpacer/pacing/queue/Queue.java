package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.queue.Claim.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Decides which heavy tasks go on. A slowed task keeps its half-built result alive, so when tasks
 * do not fit together, the cure is to let some finish while the others wait. All shares here are of
 * the <em>room</em>: the usable heap, less the live data that belongs to no heavy task. It is a
 * quarter of the heap at least, since that data may be a soft cache which makes way.
 *
 * <ol>
 *   <li><b>No queue on a prediction.</b> Nobody waits until the tasks in flight hold a third of the
 *       room. Nobody waits while they all fit in 85 %, at their usual peaks and with any one at its
 *       kind's largest. One of unknown size counts with three times what it holds.
 *   <li><b>The head goes on.</b> That is the oldest task that is not small, or else the largest.
 *       Others go on as far as their peaks fit in half of what it leaves, because ended tasks
 *       litter the other half. Tasks whose size cannot be told go on until all but the head hold a
 *       third, so that the head has two thirds to finish in. If it grows too slowly to use those
 *       within 30 s, they get the rest.
 *   <li><b>Tasks that are known to be small, or nearly done, go on</b> until four fifths are held,
 *       so that they need not wait for the end of a large one.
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
 *   <li><b>While the rate is held</b>, tasks of the head's kind take turns. Slowed side by side,
 *       each would keep its result alive for longer, and so slow the collector further.
 * </ol>
 *
 * {@link Allotment} does the sums. No method allocates.
 */
final class Queue {
  static final double CROWDED = 1 / 3.0;

  /**
   * Tasks that take 70 % of the heap must fit in this, with estimates that are a tenth too high.
   */
  private static final double ALL_FIT = 0.85;

  private static final double MIN_ROOM_HEAPS = 0.25;

  private final Ledger ledger;
  private final double heapBytes;

  private final Totals totals = new Totals();
  private final Widening widening = new Widening();
  private final Allotment allotment = new Allotment(totals, widening);

  private @Nullable Claim head;
  private long oldCollectionsAtStart;

  private boolean rateIsHeld;
  private double roomBytes;
  private boolean holds;
  private boolean holdsInside;

  Queue(Ledger ledger, double heapBytes) {
    this.ledger = ledger;
    this.heapBytes = heapBytes;
  }

  double roomBytes() {
    return roomBytes;
  }

  Totals totals() {
    return totals;
  }

  void setRateIsHeld(boolean held) {
    rateIsHeld = held;
  }

  /** Tells whether any task lacks room. */
  boolean holds() {
    return holds;
  }

  /**
   * Returns how a task of a heavy kind is listed before its first line, or null if it is not. Tasks
   * that take turns wait there, or the container of a result would be promoted during the wait and
   * keep all that is later put in it from dying young.
   */
  @Nullable Stage entrance() {
    return rateIsHeld ? Stage.INSIDE : holdsInside ? Stage.ENTRANCE : null;
  }

  /** Tells whether tasks wait although the queue is as wide as it gets, and nothing moves. */
  boolean isStuck() {
    return holds && widening.isBlocked() && widening.isWidest();
  }

  /**
   * Tells whether tasks wait for a head that may have stopped growing, as a collection would show.
   */
  boolean waitsInDoubt(double minUnjudgedBytes) {
    return holds
        && head != null
        && !head.isOfKnownSize()
        && head.holding().unjudgedBytes() > minUnjudgedBytes
        && head.progress().growth().needsLook(head.progress().runningNanos());
  }

  /** Tells whether the rest has been measured without its garbage since tasks began to wait. */
  boolean isRestConfirmed() {
    return ledger.oldCollections() != oldCollectionsAtStart;
  }

  @SuppressWarnings("ReferenceEquality") // Claims are told apart by identity.
  void ended(Claim claim, long nowNanos) {
    if (claim == head) {
      head = null;
      widening.narrow(nowNanos);
    }
  }

  /**
   * Answers every task.
   *
   * @param suspect one that must wait whatever the room
   * @param on whether the options let any task wait for room
   */
  @SuppressWarnings("ReferenceEquality") // Claims are told apart by identity.
  void decide(
      @Nullable Claim first,
      @Nullable Claim suspect,
      boolean on,
      long maxQueueNanos,
      long nowNanos) {
    totals.take(first);
    measureRoom();
    chooseHead(first);
    allotment.begin(roomBytes, head, maxQueueNanos);
    double allFitBytes = ALL_FIT * roomBytes;
    boolean queues =
        (holdsInside || totals.wantedBytes() > CROWDED * roomBytes)
            && totals.neededBytes() > allFitBytes;
    boolean refuses = queues || totals.neededBytes() + totals.neededAtEntranceBytes() > allFitBytes;

    Claim oldestWaiter = null;
    holdsInside = false;

    widening.beginPass();
    for (Claim claim = first; claim != null; claim = claim.next()) {
      boolean fits = true;
      if (claim.stage() == Stage.ENTRANCE) {
        fits = passesEntrance(claim);
      } else if (mayLead(claim)) {
        boolean inside = claim.stage() == Stage.INSIDE;
        boolean small = claim != head && !takesTurns(claim) && allotment.passesAsSmall(claim);
        boolean mayWait = inside ? (queues || takesTurns(claim)) && !claim.isOverdue() : refuses;
        fits =
            claim == head
                || small
                || (!takesTurns(claim) && allotment.takeRoom(claim, isOfHeadsKind(claim)))
                || !mayWait;
        claim.setUrgent(claim == head || (small && !isOfHeadsKind(claim)));
        if (claim == head || (fits && !small && oldestWaiter == null)) {
          widening.awaited(claim.progress());
        }
      }
      fits |= !on || isProtected(claim);
      if (!fits) {
        oldestWaiter = oldestWaiter == null ? claim : oldestWaiter;
        holdsInside |= claim.stage() == Stage.INSIDE;
        widening.held(claim.progress());
      }
      claim.answer(fits && !claim.lacksSlot() && claim != suspect);
    }
    holds = oldestWaiter != null;
    if (!holds && widening.passes() == 0) {
      oldCollectionsAtStart = ledger.oldCollections();
    }
    widening.endPass(oldestWaiter, totals.tasks(), maxQueueNanos, nowNanos);
  }

  private void measureRoom() {
    roomBytes =
        Math.max(
            MIN_ROOM_HEAPS * heapBytes,
            ledger.usableBytes() - ledger.restBytes() - totals.loopBytes());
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

  /** Only the tasks that are older than this one have been answered so far. */
  private boolean passesEntrance(Claim claim) {
    double peakBytes = claim.kind().peakBytes();
    return !holdsInside
        || widening.isWidest()
        || (peakBytes > 0 && isSmall(peakBytes) && !takesTurns(claim));
  }

  private boolean takesTurns(Claim claim) {
    return rateIsHeld
        && widening.passes() == 0
        && claim.stage() != Stage.REFUSABLE
        && head != null
        && isOfHeadsKind(claim)
        && !isSmall(2 * head.peakOrWantedBytes());
  }

  private boolean isOfHeadsKind(Claim claim) {
    return head != null && head.kind().equals(claim.kind());
  }

  private boolean isSmall(double bytes) {
    return Allotment.isSmall(bytes, roomBytes);
  }

  private static boolean isProtected(Claim claim) {
    Identity identity = claim.runner().identity();
    return identity == null || identity.isExempt();
  }
}
