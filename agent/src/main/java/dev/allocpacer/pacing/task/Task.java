package dev.allocpacer.pacing.task;

import dev.allocpacer.pacing.queue.Claim;
import org.jspecify.annotations.Nullable;

/**
 * A piece of work that a thread is on: a pool's job, a request or a scope. Tasks nest. Between two
 * jobs, and on a thread that has none, there is one that is not expected to end.
 *
 * <p>A task is <em>heavy</em> once it has allocated so much that what it holds may matter to the
 * heap. It then has a {@link Claim} in the queue. A thread reuses its instances, so other threads
 * say which task they mean by its serial number.
 */
public final class Task {
  /** The kind of what a thread does outside any job. */
  public static final int NO_KIND = 0;

  /** The rate is taken over about this long. */
  private static final long WINDOW_NANOS = 1_000_000_000;

  // Written by its thread, and read by the controller.
  private volatile long serial;
  private volatile long startBytes;
  private volatile int kind;
  private volatile boolean bounded;

  /** The request on several threads that this is a part of, which has the claim while it lasts. */
  private volatile @Nullable Task whole;

  // Written under the queue's lock, by its thread or the controller.
  private volatile long claimSerial = -1;
  private volatile @Nullable Claim claim;

  // Its thread's alone.
  private @Nullable Task outer;
  private Task holder = this;
  private boolean metEntrance;
  private long smallLaneBytes;
  private boolean hadInner;
  private boolean aborted;
  private boolean waited;
  private boolean rated;
  private long windowBytes;
  private long windowStartNanos;
  private long windowWaitedNanos;
  private double runningShare = 1;

  /**
   * Begins a task.
   *
   * @param threadBytes all that its thread has allocated
   * @param willEnd whether its start was seen, so that it can be expected to end
   * @param within the task that goes on when this one has ended, if any
   */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  public void begin(long threadBytes, int ofKind, boolean willEnd, @Nullable Task within) {
    startBytes = threadBytes;
    kind = ofKind;
    bounded = willEnd;
    serial = serial + 1;
    outer = within;
    // Within a heavy or shared task, an inner one has its place and counts towards what it holds.
    boolean merges = within != null && (within.holder.isHeavy() || within.holder.whole != null);
    holder = within != null && merges ? within.holder : this;
    metEntrance = false;
    smallLaneBytes = 0;
    hadInner = false;
    aborted = false;
    waited = false;
    rated = false;
    if (within != null) {
      within.hadInner = true;
    }
  }

  /** Ends it, and returns the task around it. */
  @SuppressWarnings({"NonAtomicVolatileUpdate", "ReferenceEquality"}) // Only its thread writes.
  public @Nullable Task end(long threadBytes) {
    Task around = outer;
    if (around != null && holder == this) {
      around.startBytes = around.startBytes + bytes(threadBytes);
    }
    bounded = false;
    serial = serial + 1;
    outer = null;
    holder = this;
    return around;
  }

  /** Goes on as a new task of the same kind, which has allocated nothing. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  public void restart(long threadBytes) {
    startBytes = threadBytes;
    serial = serial + 1;
  }

  /** Begins the task that stands for a request on several threads, given its first part. */
  public void continueFrom(Task first) {
    begin(0, first.kind, true, null);
    metEntrance = first.metEntrance;
  }

  /** Makes it a part of a request on several threads, or with null a task of its own again. */
  public void setWhole(@Nullable Task request) {
    whole = request;
  }

  /** Returns the place that it has of its own, if any, and gives that up. */
  public @Nullable Claim takeOwnClaim() {
    Claim own = ownClaim();
    if (own != null) {
      claim = null;
    }
    return own;
  }

  /** Returns the task whose memory this one's counts as: itself, or a heavy one around it. */
  public Task holder() {
    return holder;
  }

  public long serial() {
    return serial;
  }

  /** Returns its key in the queue's table of kinds. */
  public int kind() {
    return kind;
  }

  /** Returns its thread's bytes at its start, moved on by those of inner tasks that have ended. */
  public long startBytes() {
    return startBytes;
  }

  /** Takes a more exact kind than it began with. */
  public void setKind(int ofKind) {
    kind = ofKind;
  }

  public long bytes(long threadBytes) {
    return Math.max(0, threadBytes - startBytes);
  }

  /** Tells whether it began at a boundary, and has not ended. */
  public boolean wasBegun() {
    return bounded;
  }

  /** Tells whether it is also expected to end. */
  public boolean willEnd() {
    Claim own = claim();
    return bounded && (own == null || own.stage() != Claim.Stage.LOOP);
  }

  public boolean hadInner() {
    return hadInner;
  }

  public boolean isHeavy() {
    Claim own = claim();
    return own != null && own.isHeavy() && willEnd();
  }

  /** Returns its place in the queue, if it has one. Any thread may ask. */
  public @Nullable Claim claim() {
    Task request = whole;
    return request != null && request.bounded ? request.ownClaim() : ownClaim();
  }

  private @Nullable Claim ownClaim() {
    Claim own = claim;
    return own != null && claimSerial == serial && own.stage() != Claim.Stage.ENDED ? own : null;
  }

  /** Gives a place to the task of this number. Returns false if that has ended, or has one. */
  public boolean attach(Claim place, long ofSerial) {
    // A heavy task gives up its place just before it ends, and must not get another meanwhile.
    Claim earlier = claim;
    boolean wasHeavy = earlier != null && claimSerial == ofSerial && earlier.isHeavy();
    if (ofSerial != serial || wasHeavy || claim() != null) {
      return false;
    }
    claim = place;
    claimSerial = ofSerial;
    return true;
  }

  /** Returns true the first time, since a task waits at the entrance only once. */
  public boolean takeFirstEntrance() {
    Task request = whole;
    Task entering = request != null ? request : this;
    boolean first = !entering.metEntrance;
    entering.metEntrance = true;
    return first;
  }

  public boolean mustQueue() {
    Claim own = claim();
    return own != null && own.mustWait();
  }

  /** Tells whether it is a request that the queue holds where it can still be refused. */
  public boolean isRefusable() {
    Claim own = claim();
    return own != null && own.stage() == Claim.Stage.REFUSABLE;
  }

  /** Returns the most that collections have shown it to hold, or 0 for a light task. */
  public long peakHeldBytes() {
    Claim own = claim();
    return own == null ? 0 : own.peakBytes();
  }

  public boolean mustAbort() {
    Claim own = claim();
    return own != null && own.isCondemned() && !aborted;
  }

  public void noteAborted() {
    aborted = true;
  }

  /** Tells whether it was given an error to end it, or in observe mode would have been. */
  public boolean wasAborted() {
    return aborted;
  }

  /** Takes bytes that were counted in the small lane. */
  public void addSmallLaneBytes(long bytes) {
    smallLaneBytes += bytes;
  }

  public long takeSmallLaneBytes() {
    long bytes = smallLaneBytes;
    smallLaneBytes = 0;
    return bytes;
  }

  /** Takes the bytes since the last refill, and returns the rate with waits left out, or 0. */
  public double measureRate(long bytes, long nowNanos) {
    if (!rated) {
      // These bytes may belong to earlier tasks.
      rated = true;
      windowBytes = 0;
      windowWaitedNanos = 0;
      windowStartNanos = nowNanos;
      return 0;
    }
    windowBytes += bytes;
    long span = nowNanos - windowStartNanos;
    double rate = windowBytes * 1e9 / Math.max(1_000, span);
    runningShare = 1 - (double) windowWaitedNanos / Math.max(1, span + windowWaitedNanos);
    if (span > WINDOW_NANOS) {
      windowBytes /= 2;
      windowWaitedNanos /= 2;
      windowStartNanos += span / 2;
    }
    return rate;
  }

  /** Returns the share of the time behind that rate in which it did not wait. */
  public double runningShare() {
    return runningShare;
  }

  public void restartRate() {
    rated = false;
  }

  /**
   * Notes a wait and leaves it out of the rate, which is to tell what the thread would do if left
   * alone.
   */
  public void noteWait(long nanos) {
    windowStartNanos += nanos;
    windowWaitedNanos += nanos;
    waited = true;
  }

  public boolean hasWaited() {
    return waited;
  }
}
