package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.queue.Claim.Stage;
import org.jspecify.annotations.Nullable;

/** Sums over the tasks in flight, taken anew before each pass of the queue. */
final class Totals {
  /** A task of unknown size is taken to need this many times what it holds. */
  private static final double UNKNOWN_GROWTH = 3;

  private int tasks;
  private double heldBytes;
  private double wantedBytes;
  private double neededBytes;

  private double neededAtEntranceBytes;
  private double largestBytes;
  private double loopBytes;
  private double loopSurvivedBytes;

  private boolean poolIsFull;

  void take(@Nullable Claim first) {
    tasks = 0;
    heldBytes = 0;
    wantedBytes = 0;
    neededBytes = 0;

    neededAtEntranceBytes = 0;
    largestBytes = 0;
    loopBytes = 0;
    loopSurvivedBytes = 0;

    poolIsFull = false;
    double arrayBytes = 0;
    double beyondUsualBytes = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      if (claim.stage() == Stage.LOOP) {
        loopBytes += claim.heldBytes();
        loopSurvivedBytes += claim.holding().survivedBytes();
      } else if (claim.stage() == Stage.REFUSABLE) {
        neededAtEntranceBytes += claim.needBytes();
      } else if (claim.stage() == Stage.INSIDE) {
        tasks++;
        heldBytes += claim.heldBytes();
        wantedBytes += claim.wantedBytes();
        neededBytes +=
            claim.isOfKnownSize() ? claim.usualNeedBytes() : UNKNOWN_GROWTH * claim.wantedBytes();

        beyondUsualBytes = Math.max(beyondUsualBytes, claim.needBytes() - claim.usualNeedBytes());
        largestBytes = Math.max(largestBytes, claim.heldBytes());

        arrayBytes = Math.max(arrayBytes, claim.holding().pendingBytes());
      }
      poolIsFull |= claim.takesLastThread();
    }
    // An array needs its room in one piece, so as much again must be free.
    neededBytes += beyondUsualBytes + arrayBytes;
  }

  /** Returns how many are inside. The next four figures are of those. */
  int tasks() {
    return tasks;
  }

  double heldBytes() {
    return heldBytes;
  }

  /** Returns what they hold, with the arrays that they wait for. */
  double wantedBytes() {
    return wantedBytes;
  }

  /** Returns what they need at their usual peaks, with any one of them at the largest. */
  double neededBytes() {
    return neededBytes;
  }

  double largestBytes() {
    return largestBytes;
  }

  /** Returns the peaks of the requests that can still be refused. */
  double neededAtEntranceBytes() {
    return neededAtEntranceBytes;
  }

  /** Returns what the loops hold, and how much of that collections have seen. */
  double loopBytes() {
    return loopBytes;
  }

  double loopSurvivedBytes() {
    return loopSurvivedBytes;
  }

  /** Tells whether heavy tasks have all the threads of some pool. */
  boolean poolIsFull() {
    return poolIsFull;
  }
}
