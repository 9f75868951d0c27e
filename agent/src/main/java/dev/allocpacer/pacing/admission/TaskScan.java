package dev.allocpacer.pacing.admission;

import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.stats.DecayingRate;
import java.util.function.Consumer;

/**
 * Finds the tasks that have become heavy. While the sites are disarmed only the JVM's counters show
 * them, and those are read only when enough has been allocated for there to be one.
 */
final class TaskScan implements Consumer<ThreadState> {
  /** The threads are looked at each time that this many heavy tasks' worth has been allocated. */
  private static final double HEAVY_TASKS_PER_SCAN = 4;

  /** The window of the virtual threads' rates. */
  private static final double WINDOW_SECONDS = 0.25;

  /** Where lighter tasks together have allocated this share of the room, so many count as heavy. */
  private static final double CROWD_SHARE = 0.25;

  private final ThreadTable threads;
  private final Claims claims;
  private final KindSizes sizes;
  private final double heavyBytes;
  private final DecayingRate carried = new DecayingRate(WINDOW_SECONDS);
  private final DecayingRate estimated = new DecayingRate(WINDOW_SECONDS);
  private long nowNanos;
  private long allocatedAtScan;
  private long carrierBytes;
  private boolean overflowed;
  private double minBytes;
  private double lightBytes;

  TaskScan(ThreadTable threads, Claims claims, KindSizes sizes, double heavyBytes, long nowNanos) {
    this.threads = threads;
    this.claims = claims;
    this.sizes = sizes;
    this.heavyBytes = heavyBytes;
    this.nowNanos = nowNanos;
  }

  /** Looks if a task has announced itself, or if that is due, and returns whether it did. */
  boolean update(
      boolean announced, long allocatedBytes, double roomBytes, RefillStats stats, long atNanos) {
    boolean due = allocatedBytes - allocatedAtScan > HEAVY_TASKS_PER_SCAN * heavyBytes;
    if (!announced && !due && !overflowed) {
      return false;
    }
    long carriedBefore = carrierBytes;
    double seconds = (atNanos - nowNanos) / 1e9;
    nowNanos = atNanos;
    allocatedAtScan = allocatedBytes;
    carrierBytes = 0;
    overflowed = false;
    lightBytes = 0;
    minBytes = heavyBytes;
    threads.forEach(this);
    if (lightBytes > CROWD_SHARE * roomBytes) {
      minBytes = CROWD_SHARE * heavyBytes;
      carrierBytes = 0;
      threads.forEach(this);
    }
    carried.add((double) Math.max(0, carrierBytes - carriedBefore), seconds);
    estimated.add((double) stats.takeEstimatedBytes(), seconds);
    return true;
  }

  @Override
  public void accept(ThreadState thread) {
    if (thread.isCarrier()) {
      carrierBytes += thread.observedBytes();
      return;
    }
    Task task = thread.tasks().holder();
    long serial = task.serial();
    if (!task.willEnd() || task.isFollowed()) {
      return;
    }
    long bytes = task.bytes(thread.observedBytes());
    if (task.hasOpenQuestion() || bytes > minBytes) {
      Claim claim = claims.add();
      overflowed |= claim == null;
      if (claim != null) {
        claim.begin(thread, task, serial, sizes, nowNanos);
      }
    } else {
      lightBytes += bytes;
    }
  }

  /** Returns the rate of all virtual threads, by their carriers' counters, as of the last look. */
  double virtualBytesPerSecond() {
    return carried.perSecond();
  }

  /** Returns how many bytes they really allocate for each that the sites estimate, 1 at least. */
  double virtualScale() {
    double sites = estimated.perSecond();
    return sites > 0 ? Math.max(1, carried.perSecond() / sites) : 1;
  }

  /** Takes a change between armed and disarmed, across which the two rates cannot be compared. */
  void restartScale() {
    carried.reset();
    estimated.reset();
  }
}
