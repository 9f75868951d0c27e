package dev.allocpacer.pacing.queue;

import org.jspecify.annotations.Nullable;

/**
 * Divides what survives each collection among the heavy tasks in flight, the ended ones, and the
 * rest:
 *
 * <pre>  survivors = held + dead + rest</pre>
 *
 * Growth from one collection to the next is put down to the tasks' new bytes, as far as those can
 * explain it. That shows what share of its bytes each kind keeps. Any collection caps what the
 * tasks hold together.
 */
final class Ledger {
  /** Collectors cannot fill the heap. What the rest leaves of this share is the tasks' room. */
  private static final double USABLE_HEAPS = 0.9;

  /** A kind's survival is an average over about this share of the heap in new bytes. */
  private static final double EVIDENCE_HEAPS = 0.25;

  /** Growth is put down to a streaming task as if it kept this share, in case it has changed. */
  private static final double MIN_SURVIVAL = 0.02;

  private final double heapBytes;
  private final double heavyBytes;

  /**
   * The part of the rest that the tasks cannot be holding, and what the last collection put it at.
   */
  private double provenRestBytes;

  private double lastBoundBytes = Double.POSITIVE_INFINITY;

  private double restBytes;

  /** The most that ended tasks have left, and how much of it the next old collection must free. */
  private double deadBytes;

  private double doomedBytes;

  /** The part of that which has outlasted one marking already. */
  private double markedBytes;

  /** What survived the last collection. */
  private double survivorBytes;

  /** The part of those survivors that no task then in flight held. */
  private double unheldBytes;

  /** The last kind to end during the concurrent cycle under way, and what the cycle sees of it. */
  private @Nullable Kind endedKind;

  private double endedFreshBytes;

  private long oldCollections;

  Ledger(double heapBytes, double heavyBytes) {
    this.heapBytes = heapBytes;
    this.heavyBytes = heavyBytes;
  }

  double usableBytes() {
    return USABLE_HEAPS * heapBytes;
  }

  /** Returns the data that no heavy task holds or has left. It may include promoted garbage. */
  double restBytes() {
    return restBytes;
  }

  double deadBytes() {
    return deadBytes;
  }

  double unheldBytes() {
    return unheldBytes;
  }

  double survivorBytes() {
    return survivorBytes;
  }

  /** Returns how many collections have freed the old generation's garbage. */
  long oldCollections() {
    return oldCollections;
  }

  /** Notes that an old collection which begins now will free all that is dead. */
  void doomDead() {
    doomedBytes = deadBytes;
  }

  /** All that a task held may survive young collections, if old garbage points to it. */
  void ended(Claim claim) {
    deadBytes += claim.heldBytes();
    Holding holding = claim.holding();

    if (holding.freshBytes() > 0) {
      endedFreshBytes =
          holding.freshBytes() + (claim.kind().equals(endedKind) ? endedFreshBytes : 0);
      endedKind = claim.kind();
    }
  }

  /** Takes the start of a collection, and what has been allocated since. */
  void collectionBegan(@Nullable Claim first, double laterBytes) {
    double inTick = 1;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      inTick += claim.holding().bytesInTick();
    }
    for (Claim claim = first; claim != null; claim = claim.next()) {
      claim.holding().collectionBegan(laterBytes * claim.holding().bytesInTick() / inTick);
    }
  }

  /** Takes the end of that collection, with what survived. */
  void collected(@Nullable Claim first, Collected kind, double afterBytes) {
    double freedBytes = kind.freesOldGarbage() ? takeFreed(kind) : 0;
    learnFromEnded(afterBytes);
    learnFromGrowth(first, kind, afterBytes, freedBytes);

    // The tasks hold what their kinds make likely, but together no more than has survived.
    double expectedBytes = expectedBytes(first);
    double scale = Math.min(1, Math.max(0, afterBytes - provenRestBytes) / (expectedBytes + 1));

    double allocatedBytes = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Holding holding = claim.holding();
      holding.collected(scale * holding.expectedBytes(claim.kind().survival()));
      claim.notePeak(holding.survivedBytes());

      allocatedBytes += holding.allocatedBytes();
    }
    unheldBytes = afterBytes - scale * expectedBytes;
    capDead(kind);
    measureRest(afterBytes, allocatedBytes);
    survivorBytes = afterBytes;
  }

  private static double expectedBytes(@Nullable Claim first) {
    double bytes = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      bytes += claim.holding().expectedBytes(claim.kind().survival());
    }
    return bytes;
  }

  /** Returns how much an old collection should have freed of what ended tasks had left. */
  private double takeFreed(Collected kind) {
    double freedBytes = Math.min(deadBytes, kind == Collected.MARKED ? markedBytes : doomedBytes);
    markedBytes = Math.max(0, doomedBytes - freedBytes);
    deadBytes -= freedBytes;
    oldCollections++;
    return freedBytes;
  }

  private void learnFromGrowth(
      @Nullable Claim first, Collected kind, double afterBytes, double freedBytes) {
    double beforeBytes = 0;
    double arrayBytes = 0;
    double freshBytes = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Holding holding = claim.holding();
      beforeBytes += holding.survivedBytes();
      arrayBytes += holding.keptBytes() - holding.survivedBytes();
      freshBytes += holding.freshBytes();
    }
    double grownBytes = afterBytes - survivorBytes + freedBytes;

    judgeGrowth(first, grownBytes - arrayBytes, freshBytes);
    // Other kinds of collection free garbage of unknown size, so they can show only that more
    // survives.
    boolean showsSurvival =
        kind == Collected.YOUNG
            || kind == Collected.CYCLE
            || beforeBytes + grownBytes > expectedBytes(first);
    if (showsSurvival && freshBytes > 2 * heavyBytes) {
      learnSurvival(first, Math.min(freshBytes, Math.max(0, grownBytes - arrayBytes)), freshBytes);
    }
  }

  /** One task that has most of the new bytes is judged as if the others had kept all of theirs. */
  private void judgeGrowth(@Nullable Claim first, double grownBytes, double freshBytes) {
    for (Claim claim = first; claim != null; claim = claim.next()) {
      double ownBytes = claim.holding().freshBytes();
      double othersBytes = ownBytes > freshBytes / 2 ? freshBytes - ownBytes : 0;
      if (ownBytes > heavyBytes) {
        claim.progress().growth().judged((grownBytes - othersBytes) / (freshBytes - othersBytes));
      }
    }
  }

  /** Ended tasks can have left no more than what neither the others nor the rest account for. */
  private void capDead(Collected kind) {
    deadBytes = Math.max(0, Math.min(deadBytes, unheldBytes - provenRestBytes));
    doomedBytes = kind.freesOldGarbage() ? deadBytes : Math.min(doomedBytes, deadBytes);
    markedBytes = Math.min(markedBytes, doomedBytes);
  }

  private void measureRest(double afterBytes, double allocatedBytes) {
    // One collection may have caught tasks that were not yet known, so it takes two to prove more.
    double boundBytes = afterBytes - deadBytes - allocatedBytes;
    provenRestBytes =
        Math.min(afterBytes, Math.max(provenRestBytes, Math.min(boundBytes, lastBoundBytes)));
    lastBoundBytes = boundBytes;

    restBytes = unheldBytes - deadBytes;
  }

  /** Tasks that are shorter than a cycle have kept no more than all that it found. */
  private void learnFromEnded(double afterBytes) {
    if (endedKind != null && endedFreshBytes > 2 * heavyBytes) {
      double mostShare = Math.max(0, afterBytes - provenRestBytes) / endedFreshBytes;
      if (mostShare < endedKind.survival()) {
        endedKind.learnSurvival(mostShare, endedFreshBytes, EVIDENCE_HEAPS * heapBytes);
      }
    }
    endedKind = null;
  }

  /**
   * Shares what survived of the tasks' new bytes among them, by what their kinds usually keep. What
   * one cannot have kept, because it allocated less, goes to the others.
   */
  private void learnSurvival(@Nullable Claim first, double grownBytes, double freshBytes) {
    double weights = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      weights += weight(claim) * claim.holding().freshBytes();
    }
    double sharedBytes = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Holding holding = claim.holding();
      holding.setSeenSurvival(Math.min(1, weight(claim) * grownBytes / weights));
      sharedBytes += holding.seenSurvival() * holding.freshBytes();
    }
    double furtherShare = (grownBytes - sharedBytes) / (freshBytes - sharedBytes + 1);
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Holding holding = claim.holding();
      holding.setSeenSurvival(holding.seenSurvival() + furtherShare * (1 - holding.seenSurvival()));
      if (holding.freshBytes() > 0) {
        claim
            .kind()
            .learnSurvival(
                holding.seenSurvival(), holding.freshBytes(), EVIDENCE_HEAPS * heapBytes);
      }
    }
  }

  private static double weight(Claim claim) {
    return Math.max(MIN_SURVIVAL, claim.kind().survival());
  }
}
