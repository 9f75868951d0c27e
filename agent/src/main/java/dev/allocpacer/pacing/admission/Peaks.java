package dev.allocpacer.pacing.admission;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.snapshot.TaskMemory;
import org.jspecify.annotations.Nullable;

/** Remembers the worst moment of the heavy tasks for the report. The controller writes it. */
final class Peaks {
  private int tasks;
  private double wantedBytes;
  private double restBytes;
  private double largestBytes;
  private @Nullable String largestOwner;
  private int largestKind;

  /** The share of its estimates that collections of the whole heap have borne out. */
  private double trust = 1;

  private long runaways;

  synchronized void update(Claims claims, KindSizes sizes, double restBytesNow) {
    double wanted = 0;
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      Identity identity = claim.thread().lastIdentity();
      if (claim.survivedBytes() > largestBytes && identity != null) {
        largestBytes = claim.survivedBytes();
        largestOwner = identity.ownerName();
        largestKind = claim.kind();
      }
      double needed = claim.heldBytes() + claim.knownGrowthBytes();
      if (claim.kind() == largestKind) {
        trust = sizes.trust(largestKind);
        // Until one of the kind has ended, nothing else says what those in the queue will need.
        needed = Math.max(needed, largestBytes);
      }
      wanted += needed;
    }
    if (wanted > wantedBytes) {
      tasks = claims.count();
      wantedBytes = wanted;
      restBytes = restBytesNow;
    }
  }

  synchronized void noteRunaway() {
    runaways++;
  }

  synchronized TaskMemory view() {
    return new TaskMemory(
        tasks,
        (long) (trust * wantedBytes),
        (long) restBytes,
        (long) largestBytes,
        largestOwner,
        runaways,
        0);
  }
}
