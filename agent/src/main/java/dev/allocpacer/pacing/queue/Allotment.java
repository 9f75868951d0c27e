package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.queue.Claim.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Shares the room out in one pass of the {@link Queue}, whose description has the rule. The head
 * comes first, and then the other tasks from the oldest on.
 */
final class Allotment {
  /** Tasks whose need is only a guess may take this share of the room. */
  private static final double MOST = 0.8;

  private static final double SMALL = 1 / 16.0;

  private final Totals totals;
  private final Widening widening;

  private double roomBytes;

  /** The limits on what is claimed, for tasks of known and of unknown size. */
  private double knownLimitBytes;

  private double unknownLimitBytes;

  /** What all hold, with the arrays that have been granted so far. */
  private double heldBytes;

  /** That and the growth of the tasks that go on. */
  private double claimedBytes;

  private int passesLeft;

  Allotment(Totals totals, Widening widening) {
    this.totals = totals;
    this.widening = widening;
  }

  static boolean isSmall(double bytes, double roomBytes) {
    return bytes <= SMALL * roomBytes;
  }

  /** Begins a pass, and sets the head's growth aside. */
  void begin(double room, @Nullable Claim head, long maxQueueNanos) {
    roomBytes = room;
    heldBytes = totals.heldBytes();
    passesLeft = widening.passes();
    if (head == null) {
      return;
    }
    double headBytes = head.peakOrWantedBytes();
    claimedBytes = heldBytes + headBytes - head.heldBytes();
    knownLimitBytes = headBytes + (room - headBytes) / 2;
    unknownLimitBytes = Math.min(headBytes + Queue.CROWDED * room, mostBytes());
    if (!head.isOfKnownSize()) {
      double seconds = Math.max(1, Loops.nanosLeft(head, maxQueueNanos)) / 1e9;
      double growthBytes = head.progress().growth().bytesPerSecond() * seconds;
      unknownLimitBytes = Math.max(unknownLimitBytes, mostBytes() - growthBytes);
    }
  }

  /** Tells whether a task is known to be small, and there is room for what it wants now. */
  boolean passesAsSmall(Claim claim) {
    return claim.isOfKnownSize()
        && isSmall(claim.needBytes(), roomBytes)
        && heldBytes + arrayBytes(claim) <= mostBytes();
  }

  /** Returns whether the task fits beside the older ones, and if so sets its growth aside. */
  boolean takeRoom(Claim claim, boolean likeHead) {
    return takeUpToPeak(claim) || takeNextStep(claim) || takeWhileWidened(claim, likeHead);
  }

  private boolean takeUpToPeak(Claim claim) {
    double growthBytes = claim.needBytes() - claim.heldBytes();
    boolean pressing = isSmall(growthBytes, roomBytes) || totals.poolIsFull();
    return claim.isOfKnownSize()
        && take(growthBytes, pressing ? Math.max(knownLimitBytes, mostBytes()) : knownLimitBytes);
  }

  /** A task whose kind's peak says little about it may grow without being sure to finish. */
  private boolean takeNextStep(Claim claim) {
    return claim.stage() == Stage.INSIDE
        && !(claim.isOfKnownSize() && claim.kind().isEven())
        && take(arrayBytes(claim), unknownLimitBytes);
  }

  private boolean takeWhileWidened(Claim claim, boolean likeHead) {
    if (widening.passes() == 0) {
      return false;
    }
    double growthBytes =
        Math.max(claim.needBytes(), likeHead ? totals.largestBytes() : 0) - claim.heldBytes();
    if ((likeHead && take(growthBytes, mostBytes()))
        || (passesLeft-- > 0
            && take(growthBytes, widening.givesWholeRoom() ? roomBytes : mostBytes()))) {
      return true;
    }
    boolean fits =
        claim.stage() == Stage.INSIDE
            && widening.isWidest()
            && heldBytes + arrayBytes(claim) <= mostBytes();
    heldBytes += fits ? arrayBytes(claim) : 0;
    claimedBytes += fits ? arrayBytes(claim) : 0;
    return fits;
  }

  private boolean take(double bytes, double limitBytes) {
    boolean fits = claimedBytes + bytes <= limitBytes;
    claimedBytes += fits ? bytes : 0;
    return fits;
  }

  private double mostBytes() {
    return MOST * roomBytes;
  }

  /** Returns the array that it waits for, or 0. */
  private static double arrayBytes(Claim claim) {
    return claim.wantedBytes() - claim.heldBytes();
  }
}
