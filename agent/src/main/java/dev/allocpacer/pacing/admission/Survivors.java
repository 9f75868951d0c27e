package dev.allocpacer.pacing.admission;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.policy.Demand;

/**
 * Works out whose are the bytes that survive each collection:
 *
 * <pre>  survivors = held by heavy tasks + left by those that have ended + the rest</pre>
 *
 * A collection may or may not have freed what ended tasks left, so it gives only a range for what
 * is held. An estimate within that range stands, and any other moves to its nearer end.
 */
final class Survivors {

  /** The rest may be too high by this share, as when it was measured with garbage in it. */
  private static final double DOUBT = 0.4;

  /** Doubt excuses this share of the tasks' new bytes at most, or a wrong guess would last. */
  private static final double EXCUSED = 0.5;

  private final Claims claims;
  private final KindSizes sizes;
  private final HeapFlow flow;
  private final boolean concurrent;

  private double restBytes = -1;

  /** The rest when it was last known to hold no garbage. */
  private double cleanRestBytes;

  /** The most that ended tasks may have left, and how much of it a whole collection must free. */
  private double deadBytes;

  private double doomedBytes;

  /** The part of it that has died since the last tick, and so perhaps after a collection. */
  private double justDiedBytes;

  /** What survived the last collection, and how much of that has died with its task since. */
  private double lastSurvivorBytes;

  private double diedSinceBytes;

  /** How much of what survived the last collection a young one can free. */
  private double youngBytes;

  /** Humongous arrays since then, each of which may have taken a dead one's place. */
  private double arrayBytes;

  private long collections;
  private long wholeCollections;
  private long mixedCollections;
  private long markings;
  private long oldBytes;
  private long allocatedAtStart;
  private long allocatedAtStartBefore;
  private long allocatedAtEnd;

  /** The last kind whose tasks ended during this cycle, and their bytes that it will judge. */
  private int endedKind;

  private double endedBytes;

  private double growths;
  private boolean oldWasTouched;
  private boolean collecting;
  private boolean crammed;

  Survivors(Claims claims, KindSizes sizes, HeapFlow flow, boolean concurrent) {
    this.claims = claims;
    this.sizes = sizes;
    this.flow = flow;
    this.concurrent = concurrent;
  }

  /** Returns the data that no heavy task holds or has left. It may include promoted garbage. */
  double restBytes() {
    return restBytes;
  }

  /**
   * Tells whether most of what was allocated went to the rest, twice running. Once may be an error.
   */
  boolean restGrows() {
    return growths >= 2;
  }

  /** Returns the part of the rest that is surely no garbage. */
  double cleanRestBytes() {
    return cleanRestBytes;
  }

  /** Returns all that survived the last collection. */
  double lastSurvivorBytes() {
    return lastSurvivorBytes;
  }

  /** Tells whether live data, whoever's it is, has all but filled the heap. */
  boolean crammed() {
    return crammed;
  }

  double deadBytes() {
    return deadBytes;
  }

  /** All that it held may survive a young collection, if the old generation points to it. */
  void ended(Claim claim) {
    deadBytes += claim.heldBytes();
    justDiedBytes += claim.heldBytes();
    diedSinceBytes += claim.survivedBytes();
    if (collecting && claim.bytesAtCollection() > 0) {
      endedBytes = claim.bytesAtCollection() + (claim.kind() == endedKind ? endedBytes : 0);
      endedKind = claim.kind();
    }
  }

  /** Takes a task that will keep what it holds. */
  void dismissed(Claim claim) {
    restBytes += claim.survivedBytes();
  }

  void update(HeapReading heap) {
    long count = concurrent ? heap.cycles : heap.youngCollections + heap.fullCollections;
    long wholeCount = concurrent ? heap.oldCycles : heap.fullCollections;
    boolean whole = wholeCount != wholeCollections;
    oldWasTouched |=
        whole || heap.oldUsedBytes < oldBytes || heap.mixedCollections != mixedCollections;
    double tenured = (double) heap.oldUsedBytes + heap.survivorBytes;
    if (restBytes < 0) {
      restBytes = heap.oldMaxBytes > 0 && count > 0 ? tenured : (double) heap.usedBytes;
      lastSurvivorBytes = restBytes;
      oldWasTouched = true;
    } else if (count != collections) {
      double survivors = concurrent || whole ? (double) heap.usedBytes : tenured;
      if (collecting) {
        survivors -= flow.allocatedBytes() - allocatedAtStart;
      } else {
        begin(heap.usedBytes - survivors);
      }
      // A young cycle does not show what old data is dead, but all of that is there.
      // G1 has freed what a marking found only when the mixed collections after it are over.
      boolean swept = whole || (!concurrent && heap.cycles != markings && !heap.mixedPending);
      markings = swept ? heap.cycles : markings;
      share(Math.max(survivors, whole ? 0 : (double) heap.oldUsedBytes), whole, swept);
      crammed = (whole || crammed) && lastSurvivorBytes > Demand.CRAMMED_HEAPS * heap.maxBytes;
      collecting = false;
      oldWasTouched = false;
      // What was allocated between a full collection and this tick passes for its survivors.
      youngBytes = whole ? survivors - heap.oldUsedBytes : (double) heap.survivorBytes;
      arrayBytes = 0;
    }
    arrayBytes = Math.max(arrayBytes, (double) heap.largeArrayBytes);
    justDiedBytes = 0;
    collections = count;
    wholeCollections = wholeCount;
    mixedCollections = heap.mixedCollections;
    oldBytes = heap.oldUsedBytes;
    // The sensor may take a cycle back. What has been allocated since is not the next one's.
    collecting &= heap.phase != GcPhase.IDLE;
    if (concurrent && !collecting && heap.phase != GcPhase.IDLE) {
      collecting = true;
      begin(0);
    }
  }

  /** Takes the bytes allocated since the collection began, which may all be the tasks'. */
  private void begin(double laterBytes) {
    double inLastTick = 1;
    for (int i = 0; i < claims.count(); i++) {
      inLastTick += claims.get(i).allocatedInLastTick();
    }
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      claim.collectionBegan(Math.max(0, laterBytes) * claim.allocatedInLastTick() / inLastTick);
    }
    allocatedAtStart = flow.allocatedBytes();
  }

  private void share(double survivors, boolean whole, boolean swept) {
    double before = 0;
    double expected = 0;
    double most = 0;
    boolean guessed = false;
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      before += claim.survivedBytes();
      expected += claim.expectedBytes();
      most += claim.bytesAtCollection();
      guessed |= sizes.isGuessed(claim.kind());
    }
    // A concurrent cycle is sure to free only what was dead when the one before it ended.
    double freedBytes = whole && !concurrent ? deadBytes - justDiedBytes : swept ? doomedBytes : 0;
    double maxDead = Math.max(0, deadBytes - freedBytes);
    // Tasks hold more if the heap has grown, or if what was put down to ended ones has not died.
    double grown = Math.max(0, survivors - lastSurvivorBytes + freedBytes);
    double low = Math.min(before + grown, survivors - restBytes - maxDead);
    // A shortfall is shared between the tasks and the part of the rest that may be garbage.
    double unsure = restBytes - cleanRestBytes;
    double shortfall = Math.max(0, restBytes + expected - survivors);
    // One that is far more than that part could explain shows that the tasks were misjudged.
    double explained = Math.min(1, unsure / (1 + shortfall));
    double high =
        survivors
            - restBytes
            + explained * explained * shortfall * unsure / (1 + unsure + expected);
    boolean exact = !concurrent && !oldWasTouched;
    if (exact) {
      // A young pause is exact: the tasks have added no more than the survivors have grown.
      high =
          Math.min(
              high,
              before
                  + Math.max(
                      0,
                      survivors
                          - lastSurvivorBytes
                          + Math.min(diedSinceBytes, youngBytes + arrayBytes)));
    }
    double held = Math.max(0, Math.min(most, Math.min(high, Math.max(low, expected))));
    for (int i = 0; swept && i < claims.count(); i++) {
      Claim claim = claims.get(i);
      sizes.lasted(
          claim.kind(),
          held / (1 + expected),
          claim.expectedBytes() / (1 + expected + restBytes / 4));
    }
    // Where the rest is in doubt, a small shortfall is more likely its error than the tasks'.

    double doubt =
        exact || guessed ? 0 : Math.min(DOUBT * restBytes, EXCUSED * (expected - before));
    shareAmongClaims(expected, Math.max(held, Math.min(expected, held + doubt)));
    deadBytes = Math.max(0, Math.min(maxDead, survivors - held - restBytes));
    // A task that is shorter than a cycle is judged by what it has left.
    if (endedBytes > 0 && deadBytes < sizes.survival(endedKind) * endedBytes) {
      sizes.survived(endedKind, endedBytes, deadBytes / endedBytes, 1);
    }
    endedBytes = 0;
    double rest = Math.max(0, survivors - held - deadBytes);
    judgeGrowth(rest - restBytes);
    restBytes = rest;
    cleanRestBytes = whole ? restBytes : Math.min(cleanRestBytes, restBytes);
    doomedBytes = swept ? deadBytes : Math.min(doomedBytes, deadBytes);
    lastSurvivorBytes = survivors;
    diedSinceBytes = Math.min(justDiedBytes, deadBytes);
    sizes.endCollection();
  }

  private void judgeGrowth(double grownBytes) {
    // A concurrent cycle shows what was allocated before its start.
    long allocated =
        Math.max(flow.allocatedBytes() - allocatedAtEnd, allocatedAtStart - allocatedAtStartBefore);
    allocatedAtStartBefore = allocatedAtStart;
    allocatedAtEnd = flow.allocatedBytes();
    // Humongous arrays made since then look like survivors, so they take twice the evidence.
    growths = grownBytes > allocated / 2.0 ? growths + (grownBytes > arrayBytes ? 1 : 0.5) : 0;
  }

  /**
   * Less than expected is taken first from the bytes that no collection had seen. More is put down
   * to those bytes too, as far as they go, and then to the older ones.
   */
  private void shareAmongClaims(double expected, double held) {
    double before = 0;
    double newBytes = 1;
    double oldBytes = 1;
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      before += claim.survivedBytes();
      newBytes += claim.unexpectedBytes();
      oldBytes += claim.writtenOffBytes();
    }
    double ofNew = Math.min(1, (held - expected) / newBytes);
    double ofOld = Math.max(0, held - expected - newBytes) / oldBytes;
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      double alive;
      if (held < before) {
        alive = claim.survivedBytes() * held / before;
      } else if (held < expected) {
        double added = claim.expectedBytes() - claim.survivedBytes();
        alive = claim.survivedBytes() + added * (held - before) / (expected - before);
      } else {
        alive =
            claim.expectedBytes()
                + ofNew * claim.unexpectedBytes()
                + ofOld * claim.writtenOffBytes();
      }
      claim.collected(Math.min(claim.bytesAtCollection(), alive), sizes);
    }
  }
}
