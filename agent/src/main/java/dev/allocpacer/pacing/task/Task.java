package dev.allocpacer.pacing.task;

import org.jspecify.annotations.Nullable;

/**
 * A piece of work that a thread is on: a pool's job, a request or a scope. Tasks nest. Between two
 * jobs, and on a thread that has none, there is one that is not expected to end.
 *
 * <p>A task is <em>heavy</em> once it has allocated so much that what it holds may matter to the
 * heap. It then asks the controller whether it may go on. A thread reuses its instances, so both
 * sides say which task they mean by its serial number.
 */
public final class Task {
  /** From this share of the heap on a task is heavy. A hundred lighter ones still fit together. */
  public static final double HEAVY_HEAPS = 1 / 128.0;

  /** The rate is taken over about this long. */
  private static final long WINDOW_NANOS = 1_000_000_000;

  // Written by its thread, and read by the controller.
  private volatile long serial;
  private volatile long startBytes;
  private volatile long asked;
  private volatile long arrayBytes;
  private volatile int kind;
  private volatile int servedKind;
  private volatile boolean bounded;
  private volatile long lastBytes;

  // Written by the controller.
  private volatile long answered;
  private volatile long followedSerial = -1;
  private volatile long heldSerial = -1;
  private volatile long onceHeldSerial = -1;
  private volatile long endlessSerial = -1;
  private volatile long condemnedSerial = -1;
  private volatile long peakHeldBytes;
  private volatile long seenBytes;
  private volatile double survival;
  private volatile long heldNanos;

  // Its thread's alone.
  private @Nullable Task outer;
  private Task holder = this;
  private long askedSerial = -1;
  private boolean needsAnswer;
  private boolean impatient;
  private long queuedNanos;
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
    servedKind = ofKind;
    bounded = willEnd;
    serial = serial + 1;
    outer = within;
    // Within a heavy task, an inner one has the outer one's place and counts towards what it holds.
    holder = within != null && within.holder.isHeavy() ? within.holder : this;
    needsAnswer = false;
    queuedNanos = 0;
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
    noteLastBytes(threadBytes);
    bounded = false;
    serial = serial + 1;
    outer = null;
    holder = this;
    return around;
  }

  /** Goes on as a new task of the same kind, which has allocated nothing. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  public void restart(long threadBytes) {
    noteLastBytes(threadBytes);
    startBytes = threadBytes;
    serial = serial + 1;
    servedKind = kind;
    needsAnswer = false;
    queuedNanos = 0;
  }

  private void noteLastBytes(long threadBytes) {
    if (isFollowed()) {
      lastBytes = bytes(threadBytes);
    }
  }

  /** Returns the task whose memory this one's counts as: itself, or a heavy one around it. */
  public Task holder() {
    return holder;
  }

  public long serial() {
    return serial;
  }

  /** Returns its key in {@link TaskKinds}. */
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
    holder.servedKind = ofKind;
  }

  /** Returns the kind that its memory speaks of: its own, or that of a request which it holds. */
  public int servedKind() {
    return servedKind;
  }

  public long bytes(long threadBytes) {
    return Math.max(0, threadBytes - startBytes);
  }

  /** Returns all that the task which the controller follows had allocated at its end, or 0. */
  public long lastBytes() {
    return lastBytes;
  }

  /** Tells whether it began at a boundary, and has not ended. */
  public boolean wasBegun() {
    return bounded;
  }

  /** Tells whether it is also expected to end. */
  public boolean willEnd() {
    return bounded && endlessSerial != serial;
  }

  public boolean hadInner() {
    return hadInner;
  }

  public boolean isHeavy() {
    return willEnd() && (hasAsked() || isFollowed());
  }

  public boolean hasAsked() {
    return askedSerial == serial;
  }

  /** Asks whether it may go on. Until the answer comes it does so only if it has room. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only its own thread writes.
  public void ask(boolean hasRoom) {
    askedSerial = serial;
    needsAnswer = !hasRoom;
    asked = serial << Integer.SIZE | ((asked + 1) & Integer.MAX_VALUE);
  }

  /** Takes the size of the array that it is about to allocate, or 0. */
  public void announceArray(long bytes) {
    if (bytes != arrayBytes) {
      arrayBytes = bytes;
    }
  }

  public long arrayBytes() {
    return arrayBytes;
  }

  public boolean mustQueue(long maxQueueNanos) {
    // The answer is read first, since the controller writes it last.
    boolean unanswered = needsAnswer && answered != asked;
    return (unanswered || (heldSerial == serial && !impatient)) && queuedNanos < maxQueueNanos;
  }

  /** An impatient task waits for the controller's answer, but not for a better one. */
  public void setImpatient(boolean isImpatient) {
    impatient = isImpatient;
  }

  /** Tells whether the controller has ever told it to wait. */
  public boolean wasHeld() {
    return onceHeldSerial == serial;
  }

  /** Takes how long the controller has told it to wait, which in observe mode it has not done. */
  public void setHeldNanos(long nanos) {
    heldNanos = nanos;
  }

  public long heldNanos() {
    return isFollowed() ? heldNanos : 0;
  }

  public void addQueued(long nanos) {
    queuedNanos += nanos;
  }

  public long queuedNanos() {
    return queuedNanos;
  }

  /** Returns a token for its latest question, which {@link #answer} takes. */
  public long question() {
    return asked;
  }

  /** Tells whether that question is this task's, and not an earlier one's on the same thread. */
  public boolean hasOpenQuestion() {
    long latest = asked;
    return latest != answered && (int) (latest >>> Integer.SIZE) == (int) serial;
  }

  public boolean isFollowed() {
    return followedSerial == serial;
  }

  /** Notes that the controller has taken up the task of this number. */
  public void follow(long ofSerial) {
    setPeakHeldBytes(0, 0, 0);
    lastBytes = 0;
    heldNanos = 0;
    followedSerial = ofSerial;
  }

  public void answer(long ofSerial, long question, boolean goes) {
    if (!goes) {
      onceHeldSerial = ofSerial;
    }
    heldSerial = goes ? -1 : ofSerial;
    answered = question;
  }

  /**
   * Takes the controller's estimate of the most that the task it follows has kept alive.
   *
   * @param ofBytes what the task had allocated by then
   * @param share how much of what it allocates from here on will stay alive
   */
  public void setPeakHeldBytes(long bytes, long ofBytes, double share) {
    peakHeldBytes = bytes;
    seenBytes = ofBytes;
    survival = share;
  }

  /** Returns that estimate, brought up to the thread's bytes. */
  public long peakHeldBytes(long threadBytes) {
    long unseenBytes = isFollowed() ? Math.max(0, bytes(threadBytes) - seenBytes) : 0;
    return peakHeldBytes() + (long) (survival * unseenBytes);
  }

  /** Returns that estimate, or 0 for a task too light to be followed. */
  public long peakHeldBytes() {
    return isFollowed() ? peakHeldBytes : 0;
  }

  /** Has the task of this number end at the next place where it could wait. */
  public void condemn(long ofSerial) {
    condemnedSerial = ofSerial;
  }

  public boolean mustAbort() {
    return condemnedSerial == serial && !aborted;
  }

  public void noteAborted() {
    aborted = true;
  }

  /** Tells whether it was given an error to end it, or in observe mode would have been. */
  public boolean wasAborted() {
    return aborted;
  }

  /** Notes that the task of this number is not expected to end after all. */
  public void markEndless(long ofSerial) {
    endlessSerial = ofSerial;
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
