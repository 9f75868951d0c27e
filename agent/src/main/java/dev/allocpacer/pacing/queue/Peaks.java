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
      claim.kind().setInFlightPeakBytes(0);
    }
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Identity identity = claim.runner().identity();
      if (identity != null && claim.peakBytes() > largestBytes) {
        largestBytes = claim.peakBytes();
        largestOwner = identity.ownerName();
      }
    }
    double wanted = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Kind kind = claim.kind();
      kind.setInFlightPeakBytes(Math.max(kind.inFlightPeakBytes(), claim.measuredBytes()));
    }
    for (Claim claim = first; claim != null; claim = claim.next()) {
      wanted += wantedBy(claim);
    }
    if (wanted > wantedBytes) {
      tasks = 0;
      wantedBytes = wanted;
      restBytes = restBytesNow;
      for (Claim claim = first; claim != null; claim = claim.next()) {
        // A task of an even kind that ends smaller has given up, as when its client timed out.
        claim.setReportedBytes(claim.kind().isEven() ? 0 : wantedBy(claim));
        tasks++;
      }
    }
  }

  /**
   * A task that is free to run counts with what it holds, and a held one as the largest of its
   * kind.
   */
  private static double wantedBy(Claim claim) {
    Kind kind = claim.kind();
    double ownBytes = Math.max(claim.measuredBytes(), claim.holding().pendingBytes());
    double kindBytes =
        Math.max(kind.inFlightPeakBytes(), claim.isMeasured() ? kind.peakBytes() : 0);
    return claim.mustWait() && !claim.progress().isBlocked()
        ? Math.max(ownBytes, kindBytes)
        : ownBytes;
  }

  /** Takes back what a task of the worst moment has turned out not to need. */
  synchronized void ended(Claim claim, double peakBytes) {
    // One that ends while it is held has given up, as when the server shuts down.
    wantedBytes -= claim.goes() ? Math.max(0, claim.reportedBytes() - peakBytes) : 0;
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
