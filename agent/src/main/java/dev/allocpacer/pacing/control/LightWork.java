package dev.allocpacer.pacing.control;

import dev.allocpacer.pacing.account.FairShares;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.Lane;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.rate.Demand;
import java.util.function.Consumer;

/**
 * Whether any light work runs, without which there is nobody to pace the rate for. Light work is
 * tasks that end small, and threads without tasks that allocate little. Refills show both, and the
 * JVM's counters show threads whose code has no hooks. A batch job's own scheduler would pass for
 * light work, so {@link Relay} leaves out threads that run only between the heavy ones.
 */
final class LightWork {
  private static final long MEMORY_NANOS = 10_000_000_000L;

  /** Long enough for every thread that allocates flat out to have had a processor. */
  private static final long LOOK_NANOS = 500_000_000;

  /** A thread that allocates under this share of what the fastest does is light. */
  private static final double LIGHT_SHARE = 0.2;

  private final ThreadTable threads;
  private final Relay relay = new Relay();
  private final Consumer<ThreadState> reader = this::read;
  private final Consumer<ThreadState> judge = this::judge;
  private long seenNanos;
  private long lookedNanos;
  private long sinceLookNanos;
  private long looks = 1;
  private long mostBytes;
  private long lightBytes;

  LightWork(ThreadTable threads, long nowNanos) {
    this.threads = threads;
    seenNanos = nowNanos - MEMORY_NANOS;
    lookedNanos = seenNanos;
  }

  /** Takes what the fair shares found in a tick of this length, and whether it was in a stall. */
  void update(FairShares shares, long nowNanos, double seconds, boolean stalled) {
    if (!stalled) {
      relay.update(seconds, shares.greedyRan(), shares.othersRan());
    }
    seenNanos = shares.sawLightWork() ? nowNanos : seenNanos;
  }

  /** Looks at the counters, if that is due. It is called while the heap is under pressure. */
  void search(long nowNanos) {
    long nanos = nowNanos - lookedNanos;
    if (nanos < LOOK_NANOS || nowNanos - seenNanos < MEMORY_NANOS / 2) {
      return;
    }
    lookedNanos = nowNanos;
    sinceLookNanos = nanos;
    // Readings from an earlier spell of pressure are not compared with.
    looks += nanos < MEMORY_NANOS / 2 ? 1 : 2;
    mostBytes = 0;
    lightBytes = 0;
    threads.forEach(reader);
    if (mostBytes > 0) {
      threads.forEach(judge);
    }
    if (lightBytes > Lane.MIN_BYTES_PER_SECOND * nanos / 1e9) {
      seenNanos = nowNanos;
    }
  }

  private void read(ThreadState thread) {
    Identity identity = thread.lastIdentity();
    if (identity != null && !identity.isService() && !thread.isVirtual()) {
      long bytes =
          thread
              .readings()
              .read(looks, thread.observedBytes(), thread.waitedNanos(), sinceLookNanos);
      mostBytes = Math.max(mostBytes, bytes);
    }
  }

  private void judge(ThreadState thread) {
    // A heavy task is no light work, however slowly it runs.
    double boundBytes = thread.tasks().holder().isHeavy() ? 0 : LIGHT_SHARE * mostBytes;
    lightBytes += thread.readings().bytesIfSlowTwice(looks, boundBytes);
  }

  /** Tells the policy what has been found. */
  void report(long nowNanos, Demand demand) {
    demand.helpersOnly = relay.isSeen();
    demand.lightWork = nowNanos - seenNanos < MEMORY_NANOS && !demand.helpersOnly;
  }
}
