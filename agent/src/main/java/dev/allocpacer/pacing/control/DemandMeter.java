package dev.allocpacer.pacing.control;

import dev.allocpacer.pacing.account.FairShares;
import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.signal.WaiterCounts;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.stats.DecayingRate;

/** Turns what refills and waiters have told the controller into the policy's view of demand. */
final class DemandMeter {
  /** A thread is alone once no other has refilled for this long. */
  private static final long ALONE_NANOS = 10_000_000_000L;

  /** The largest recent array and crowd are forgotten over about this time. */
  private static final double MEMORY_SECONDS = 2;

  private final LightWork lightWork;
  private final FairShares shares;
  private final RefillStats stats;
  private final WaiterCounts waiters;
  private final DecayingRate counted = new DecayingRate(MEMORY_SECONDS);
  private final DecayingRate onEventLoops = new DecayingRate(MEMORY_SECONDS);
  private long otherThreadNanos;

  DemandMeter(
      LightWork lightWork,
      FairShares shares,
      RefillStats stats,
      WaiterCounts waiters,
      long nowNanos) {
    this.lightWork = lightWork;
    this.shares = shares;
    this.stats = stats;
    this.waiters = waiters;
    otherThreadNanos = nowNanos - ALONE_NANOS;
  }

  /** Returns the bytes that refills have counted since the last tick. */
  long measure(long nowNanos, double seconds, Demand demand) {
    double kept = MEMORY_SECONDS / (MEMORY_SECONDS + seconds);
    demand.waiting = waiters.forHeap() > 0;
    demand.largestBytes =
        Math.max(stats.takeLargestArrayBytes(), (long) (demand.largestBytes * kept));
    demand.waiters = Math.max(waiters.all(), demand.waiters * kept);
    if (stats.takeWhetherAnotherThreadRefilled()) {
      otherThreadNanos = nowNanos;
    }
    demand.alone = nowNanos - otherThreadNanos > ALONE_NANOS;
    demand.largeArrayBytes += stats.takeLargeArrayBytes();
    long bytes = shares.measure(seconds, demand);
    counted.add((double) bytes, seconds);
    onEventLoops.add((double) stats.takeEventLoopBytes(), seconds);
    demand.loopsAllocateMost = onEventLoops.perSecond() > Math.max(1, counted.perSecond() / 2);
    lightWork.update(shares, nowNanos, seconds, demand.heldUpNanos > 0);
    return bytes;
  }
}
