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
  private long runaways;

  synchronized void update(Claims claims, double restBytesNow) {
    double wanted = 0;
    for (int i = 0; i < claims.count(); i++) {
      Claim claim = claims.get(i);
      wanted += claim.heldBytes() + claim.knownGrowthBytes();
      Identity identity = claim.thread().lastIdentity();
      if (claim.survivedBytes() > largestBytes && identity != null) {
        largestBytes = claim.survivedBytes();
        largestOwner = identity.ownerName();
      }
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
        tasks, (long) wantedBytes, (long) restBytes, (long) largestBytes, largestOwner, runaways);
  }
}
