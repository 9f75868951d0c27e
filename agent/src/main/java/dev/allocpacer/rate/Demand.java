package dev.allocpacer.rate;

import dev.allocpacer.gc.HeapReading;

/** What the application is doing, as refills have shown it. One instance is reused. */
public final class Demand {
  /**
   * Once live data fills this share of the heap, the agent takes no memory that it can do without.
   */
  public static final double CRAMMED_HEAPS = 0.9;

  /** The rate of those who do not wait, for whom headroom is kept. */
  public double lightBytesPerSecond;

  /** The rate at which the heavy allocators would run if they did not wait. */
  public double heavyBytesPerSecond;

  /** The largest single allocation of late. */
  public long largestBytes;

  /** The most threads that have waited at once of late. */
  public double waiters;

  public int processors = 1;

  /** Whether any thread waits for the budget at this moment. */
  public boolean waiting;

  /** Whether any heavy task is held back because the older ones need the room. */
  public boolean taskLacksRoom;

  /** Whether any heavy task is in flight, running or not. */
  public boolean heavyTasks;

  /** Whether heavy tasks hold, or have left, so much that a full heap is no sign of a leak. */
  public boolean tasksHoldMuch;

  /** What survived the last collection and belongs to no heavy task. */
  public double liveBytes;

  /** That and what ended tasks had left, which may yet prove to be garbage. */
  public double unheldBytes;

  /** Whether that and what the tasks hold have all but filled the heap. */
  public boolean crammed;

  /** Whether the agent may ask for a collection, because it would run beside the application. */
  public boolean canCollect;

  /** Whether the options let it bring any collection about. */
  public boolean maySteer;

  /** Whether one that the policy asked for has yet to end. */
  public boolean collecting;

  /** Whether the sites have counted since the last decision. */
  public boolean counted;

  /** Whether one thread does all the allocating, so that there is nobody to protect. */
  public boolean alone;

  /** Whether most bytes of late came from event loops that should have waited, and cannot. */
  public boolean loopsAllocateMost;

  /** Whether any light work has run of late. */
  public boolean lightWork;

  /** Whether what looks like light work is the heavy work's own helpers. */
  public boolean helpersOnly;

  /** The delay of light work that has ended since the last decision, or 0. */
  public long delayNanos;

  /** Whether waits were in force from that delay's start on. */
  public boolean delayWasPaced;

  /** How long light work has been held up by a delay that still lasts. */
  public long heldUpNanos;

  /** The running total of the large arrays that refills have seen. */
  public long largeArrayBytes;

  /** False in observe mode, where trouble says nothing about whether waiting helps. */
  public boolean enforced = true;

  /** The running count of stalled cycles, degenerated and full collections. */
  public long troubles;

  /**
   * Tells whether the heap is too full for the agent to allocate anything that it can do without.
   */
  public boolean isCrammed(HeapReading heap) {
    return crammed || liveBytes >= CRAMMED_HEAPS * heap.maxBytes;
  }
}
