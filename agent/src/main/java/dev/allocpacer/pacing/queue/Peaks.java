package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.snapshot.TaskMemory;
import org.jspecify.annotations.Nullable;

/** Remembers the worst moment of the heavy tasks, and the aborted ones, for the report. */
public final class Peaks {
  private int tasks;
  private double wantedBytes;
  private double restBytes;
  private long largestBytes;
  private @Nullable String largestOwner;
  private long runaways;
  private long aborted;

  /** Only what collections have borne out counts, since a new kind is taken to keep everything. */
  synchronized void update(@Nullable Claim first, double restBytesNow) {
    for (Claim claim = first; claim != null; claim = claim.next()) {
      claim.kind().setInLineBytes(0);
    }
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Identity identity = claim.runner().identity();
      if (identity != null && claim.peakBytes() > largestBytes) {
        largestBytes = claim.peakBytes();
        largestOwner = identity.ownerName();
      }
    }
    double wanted = 0;
    int count = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      // Until one of a kind has ended, each is taken to need as much as the older ones.
      Kind kind = claim.kind();
      kind.setInLineBytes(Math.max(kind.inLineBytes(), (double) claim.peakBytes()));
      boolean measured = kind.evidenceBytes() > 0 || claim.holding().hadArray();
      double knownBytes = Math.max(kind.inLineBytes(), measured ? kind.peakBytes() : 0);
      wanted += Math.max(knownBytes, claim.holding().pendingBytes());
      count++;
    }
    if (wanted > wantedBytes) {
      tasks = count;
      wantedBytes = wanted;
      restBytes = restBytesNow;
    }
  }

  synchronized void noteRunaway() {
    runaways++;
  }

  /** Takes a task that was aborted, with what it held or asked for. Allocates nothing. */
  public synchronized void noteAborted(String owner, long bytes) {
    aborted++;
    if (bytes > largestBytes) {
      largestBytes = bytes;
      largestOwner = owner;
    }
  }

  /**
   * Takes no lock, since a full heap could stall its allocation. The figures may be a tick apart.
   */
  public TaskMemory view() {
    return new TaskMemory(
        tasks, (long) wantedBytes, (long) restBytes, largestBytes, largestOwner, runaways, aborted);
  }
}
