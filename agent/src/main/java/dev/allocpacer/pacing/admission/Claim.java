package dev.allocpacer.pacing.admission;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.ThreadState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known of one heavy task in flight. Instances are reused. */
final class Claim {
  /** Whether the growth of the heap is this task's own. */
  enum Verdict {
    OPEN,
    /** The heap stopped growing while the task was held. */
    GROWER,
    INNOCENT,
    /** It alone would exhaust the heap. */
    RUNAWAY
  }

  /** A task that holds more than its kind ever has may allocate this many times the excess. */
  private static final double UNKNOWN_GROWTH = 3;

  /**
   * Small tasks do not all peak at once, and where most of their bytes die, garbage swells the
   * estimate. This share of it is set aside, at which all of them still fit at their peaks.
   */
  private static final double ONE_OF_MANY = 0.6;

  /**
   * A task that keeps less than this share of its bytes needs no more room, however long it runs.
   */
  private static final double STREAMING_SURVIVAL = 0.05;

  private @Nullable ThreadState thread;
  private @Nullable Task task;
  private long serial;
  private int kind;
  private long question;

  // What it has allocated: in all, as of the tick before, and as of the collection under way.
  private double bytes;
  private double bytesBefore;
  private double bytesAtCollection;

  /** Of those, the ones that a collection has looked at, and what survived of them. */
  private double judgedBytes;

  private double survivedBytes;

  /** The share of the others that is taken to be alive: its kind's, or its own if that is more. */
  private double survival;

  private double ownSurvival;

  private double peakBytes;
  private double kindPeakBytes;

  private long progressNanos;
  private long runningNanos;
  private long queuedNanos;
  private boolean goes;
  private boolean hasTurn;
  private Verdict verdict = Verdict.OPEN;

  void begin(ThreadState of, Task began, long ofSerial, KindSizes sizes, long nowNanos) {
    thread = of;
    task = began;
    serial = ofSerial;
    kind = began.servedKind();
    began.follow(ofSerial);
    bytes = 0;
    bytesBefore = 0;
    bytesAtCollection = 0;
    judgedBytes = 0;
    survivedBytes = 0;
    survival = sizes.survival(kind);
    ownSurvival = 0;
    peakBytes = 0;
    progressNanos = nowNanos;
    runningNanos = 0;
    queuedNanos = 0;
    goes = true;
    hasTurn = false;
    verdict = Verdict.OPEN;
  }

  /** Lets go of the thread, which may have ended. */
  void clear() {
    thread = null;
    task = null;
  }

  ThreadState thread() {
    return Objects.requireNonNull(thread);
  }

  private Task task() {
    return Objects.requireNonNull(task);
  }

  int kind() {
    return kind;
  }

  /**
   * Reads what the task has done since the last tick, and returns false if it has ended.
   *
   * @param virtualScale the true bytes of virtual threads for each that the sites estimate
   */
  boolean observe(long nowNanos, long nanos, double virtualScale, KindSizes sizes) {
    question = task().question();
    int servedKind = task().servedKind();
    double seen = task().bytes(thread().observedBytes());
    boolean ended = task().serial() != serial || !thread().isAlive();
    seen = ended ? task().lastBytes() : seen;
    bytesBefore = bytes;
    bytes = Math.max(bytes, thread().isVirtual() ? seen * virtualScale : seen);
    if (ended) {
      return false;
    }
    kind = servedKind;
    kindPeakBytes = sizes.peakBytes(kind);
    survival = Math.max(ownSurvival, sizes.survival(kind));
    if (bytes > bytesBefore || !goes || thread().isWaiting()) {
      progressNanos = nowNanos;
    }
    runningNanos += goes ? nanos : 0;
    queuedNanos += goes ? 0 : nanos;
    task().setHeldNanos(queuedNanos);
    task().setPeakHeldBytes((long) peakBytes(), (long) bytes, survival);
    return true;
  }

  double allocatedBytes() {
    return bytes;
  }

  /** Returns the bytes that no collection has looked at. */
  double unjudgedBytes() {
    return bytes - judgedBytes;
  }

  double allocatedInLastTick() {
    return bytes - bytesBefore;
  }

  /** Returns the estimate of what it keeps alive now. */
  double heldBytes() {
    return survivedBytes + survival * unjudgedBytes();
  }

  /** Returns the share of its bytes that collections have found alive. */
  double survivedShare() {
    return survivedBytes / (1 + judgedBytes);
  }

  /** Returns how much of its estimate to set aside. One that keeps most is unlike a paging kind. */
  double trust(KindSizes sizes, double roomBytes) {
    boolean oneOfMany = survival < 0.5 && Math.max(kindPeakBytes, heldBytes()) < roomBytes / 4;
    return Math.max(Math.min(sizes.trust(kind), oneOfMany ? ONE_OF_MANY : 1), survivedShare());
  }

  double peakBytes() {
    return Math.max(peakBytes, heldBytes());
  }

  /** Adds the task, which has ended, to what is known of its kind. */
  void teach(KindSizes sizes) {
    if (verdict == Verdict.RUNAWAY) {
      // The next of its kind is unlikely to be one too.
      return;
    }
    if (peakBytes > heldBytes()) {
      sizes.ended(kind, peakBytes, 0, bytes, runningNanos);
    }
    // One that was refused before its first line says nothing.
    else if (hasTurn || bytes > kindPeakBytes / 2) {
      sizes.ended(kind, survivedBytes, unjudgedBytes(), bytes, runningNanos);
    }
  }

  /** Returns what it is known to need on top of what it holds. */
  double knownGrowthBytes() {
    return Math.max(kindPeakBytes - heldBytes(), (double) task().arrayBytes());
  }

  /** Returns what it may need on top of what it holds. */
  double growthBytes() {
    double excess = heldBytes() + task().arrayBytes() - kindPeakBytes;
    return Math.max(knownGrowthBytes(), UNKNOWN_GROWTH * survival * excess);
  }

  /** Notes that a collection began when the task had allocated all but this much. */
  void collectionBegan(double laterBytes) {
    bytesAtCollection = Math.max(judgedBytes, Math.max(bytesBefore, bytes - laterBytes));
  }

  double survivedBytes() {
    return survivedBytes;
  }

  double bytesAtCollection() {
    return bytesAtCollection;
  }

  /** Returns what the collection under way is expected to find alive. */
  double expectedBytes() {
    return survivedBytes + survival * (bytesAtCollection - judgedBytes);
  }

  /** Returns the bytes that it is the first to look at, and is expected to find dead. */
  double unexpectedBytes() {
    return (1 - survival) * (bytesAtCollection - judgedBytes);
  }

  /** Returns the bytes that earlier collections were taken to have found dead. */
  double writtenOffBytes() {
    return Math.max(0, judgedBytes - survivedBytes);
  }

  /** Tells whether it holds more than any task of its kind that has ended. */
  boolean outgrowsKind() {
    return heldBytes() > kindPeakBytes;
  }

  boolean streams() {
    return survival < STREAMING_SURVIVAL;
  }

  /** Takes what the collection found alive of all the bytes that it looked at. */
  void collected(double aliveBytes, KindSizes sizes) {
    double looked = bytesAtCollection - judgedBytes;
    if (looked > 0) {
      // Few new bytes are little evidence, beside the error in what had survived before.
      double share = Math.max(0, Math.min(1, (aliveBytes - survivedBytes) / looked));
      double weight = looked / (looked + survivedBytes);
      sizes.survived(kind, looked, share, weight);
      ownSurvival += weight * (share - ownSurvival);
    }
    judgedBytes = bytesAtCollection;
    survivedBytes = aliveBytes;
    peakBytes = Math.max(peakBytes, aliveBytes);
  }

  long idleNanos(long nowNanos) {
    return nowNanos - progressNanos;
  }

  long runningNanos() {
    return runningNanos;
  }

  long queuedNanos() {
    return queuedNanos;
  }

  /** Tells whether the task has announced itself as heavy, or as of a heavy kind. */
  boolean hasAsked() {
    return (int) (question >>> Integer.SIZE) == (int) serial && question != 0;
  }

  boolean hasTurn() {
    return hasTurn;
  }

  boolean goes() {
    return goes;
  }

  /** Tells the task whether it may go on. */
  void answer(boolean go) {
    boolean news = go && (!goes || task().hasOpenQuestion());
    goes = go;
    hasTurn |= go;
    task().answer(serial, question, go);
    if (news) {
      thread().wake();
    }
  }

  Verdict verdict() {
    return verdict;
  }

  void judge(Verdict found) {
    verdict = found;
  }

  boolean isAbortable() {
    Identity identity = thread().lastIdentity();
    return identity != null && identity.isAbortable();
  }

  /** Has it end at the next place where it could wait, if the options allow that. */
  void condemn() {
    task().condemn(serial);
  }

  /** Stops following a task that is not expected to end. */
  void dismiss() {
    task().markEndless(serial);
    answer(true);
  }
}
