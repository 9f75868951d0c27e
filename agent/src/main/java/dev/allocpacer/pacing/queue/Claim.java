package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.TaskNotes;
import org.jspecify.annotations.Nullable;

/**
 * One task's place in the queue. A task gets it when it turns heavy, or at the entrance if its kind
 * is heavy. {@link HeavyTasks}' lock guards it, but any thread may call the public methods.
 */
public final class Claim {
  /** The task itself, on whichever threads it runs. Only {@link #cpuNanos} allocates. */
  public interface Runner {
    /** Gives the task its claim, and returns false if it has ended or has one already. */
    boolean attach(Claim claim);

    /** Returns all that it has allocated, or -1 if it has ended. */
    long allocatedBytes();

    /** Tells whether those bytes are the sites' estimate, as on a virtual thread. */
    boolean isEstimated();

    /** Returns the processor time of its thread, or 0 if that is unknown. */
    long cpuNanos();

    /** Tells whether the agent is making it wait, for whatever cause. */
    boolean isWaiting();

    /** Returns null while none of its threads is at it. */
    @Nullable Identity identity();

    /**
     * Tells whether its pieces stand in a long line for a pool's threads, which held tasks have.
     */
    default boolean lacksThreads() {
      return false;
    }

    /** Has it look at its claim again, if it waits. */
    void wake();
  }

  /** Where a task stands. */
  public enum Stage {
    /** Before its first line, where it waits only while older tasks wait inside. */
    ENTRANCE,
    /** Before its first line, where it can be refused. It waits there unless its peak fits. */
    REFUSABLE,
    INSIDE,
    /** It has run for so long that no end is expected. It does not wait for room. */
    LOOP,
    ENDED
  }

  /** A task that holds this many times its kind's peak is of unknown size. */
  private static final double OUTGROWN = 1.25;

  private final Holding holding = new Holding();
  private final Progress progress = new Progress();
  private final TaskNotes notes = new TaskNotes();
  private Runner runner;
  private Kind kind;
  private @Nullable Claim next;

  private volatile Stage stage;
  private volatile boolean goes = true;
  private volatile boolean heavy;
  private volatile boolean urgent;
  private volatile boolean condemned;
  private volatile boolean takesLastThread;
  private volatile long peakBytes;
  private volatile long nextReadBytes;

  /** Whether it has announced an array, and whether it has been let go on since. */
  private volatile boolean announced;

  private volatile boolean arrayGranted;

  private boolean hasSlot;
  private boolean lacksSlot;
  private boolean overdue;

  /** What the report's worst moment guesses that it needs, or 0 if that is no guess. */
  private double reportedBytes;

  /** The live data beside the heavy tasks when it began. */
  private double restAtStartBytes;

  // What it had allocated, had run and held when it began, or last stopped or began being a loop.
  private double lapBytes;
  private long lapNanos;
  private double lapHeldBytes;

  Claim(Runner runner, Kind kind, Stage stage) {
    this.runner = runner;
    this.kind = kind;
    this.stage = stage;
  }

  /** Tells whether the task must wait. An array that was granted is not taken back. */
  public boolean mustWait() {
    return !goes && !arrayGranted;
  }

  public TaskNotes notes() {
    return notes;
  }

  public Stage stage() {
    return stage;
  }

  /** Tells whether it has proved heavy by its own bytes. */
  public boolean isHeavy() {
    return heavy;
  }

  /** Tells whether no held task may stand in its way: it is the head, or small beside the head. */
  public boolean isUrgent() {
    return urgent;
  }

  void setUrgent(boolean isUrgent) {
    urgent = isUrgent;
  }

  public boolean hasAnnounced() {
    return announced;
  }

  /**
   * Takes all that the task has allocated, and tells whether the queue's figures are out of date.
   */
  public boolean isStale(long allocatedBytes) {
    return announced || allocatedBytes > nextReadBytes;
  }

  void setNextReadBytes(long bytes) {
    nextReadBytes = bytes;
  }

  /** Tells whether it alone would exhaust the heap. */
  public boolean isCondemned() {
    return condemned;
  }

  /** Returns the estimate of the most that it has held. */
  public long peakBytes() {
    return peakBytes;
  }

  /** Notes that heavy tasks have all the threads of its pool. */
  public void noteLastThread() {
    takesLastThread = true;
  }

  boolean takesLastThread() {
    return takesLastThread;
  }

  Runner runner() {
    return runner;
  }

  void setRunner(Runner wider) {
    runner = wider;
  }

  Holding holding() {
    return holding;
  }

  Progress progress() {
    return progress;
  }

  Kind kind() {
    return kind;
  }

  void setKind(Kind exact) {
    kind = exact;
  }

  /** Returns the next younger claim. */
  @Nullable Claim next() {
    return next;
  }

  void setNext(@Nullable Claim younger) {
    next = younger;
  }

  void setStage(Stage reached) {
    stage = reached;
  }

  void markHeavy() {
    heavy = true;
  }

  void condemn() {
    condemned = true;
  }

  /** Takes the array that it is about to allocate, or 0 once that is behind it. */
  void announce(double arrayBytes) {
    holding.closeArray();
    if (arrayBytes > 0) {
      holding.announceArray(arrayBytes);
    }
    announced = arrayBytes > 0;
    arrayGranted = false;
  }

  /** Returns what it keeps alive, with an array that it has been granted. */
  double heldBytes() {
    return holding.heldBytes(kind.survival()) + (arrayGranted ? holding.pendingBytes() : 0);
  }

  /** Returns the same with an array that it waits for. */
  double wantedBytes() {
    return holding.heldBytes(kind.survival()) + holding.pendingBytes();
  }

  /** Returns that or its kind's peak, whichever is more. */
  double peakOrWantedBytes() {
    return Math.max(wantedBytes(), kind.peakBytes());
  }

  /** Returns what it needs at its peak. A blocked task has no claim to more than it holds. */
  double needBytes() {
    return lacksSlot || progress.isBlocked() ? wantedBytes() : peakOrWantedBytes();
  }

  /** Returns the same if it turns out to be of its kind's usual size. */
  double usualNeedBytes() {
    return Math.max(wantedBytes(), Math.min(needBytes(), kind.usualPeakBytes()));
  }

  boolean isOfKnownSize() {
    return wantedBytes() <= OUTGROWN * kind.peakBytes();
  }

  /** Takes what it is known to have held. */
  void notePeak(double bytes) {
    if (bytes > peakBytes) {
      peakBytes = (long) bytes;
    }
  }

  /** Tells whether its estimate rests on a collection or an array, and is no mere guess. */
  boolean isMeasured() {
    return kind.evidenceBytes() > 0 || holding.hadArray();
  }

  /** Returns the most that it has held, with guesses left out. */
  double measuredBytes() {
    return Math.max((double) peakBytes, isMeasured() ? heldBytes() : 0);
  }

  double reportedBytes() {
    return reportedBytes;
  }

  void setReportedBytes(double bytes) {
    reportedBytes = bytes;
  }

  boolean goes() {
    return goes;
  }

  void answer(boolean go) {
    boolean released = go && !goes;
    arrayGranted = announced && (go || arrayGranted);
    goes = go;
    if (released) {
      runner.wake();
    }
  }

  /** Tells whether {@code max-concurrent} has admitted it. It keeps that slot until it ends. */
  boolean hasSlot() {
    return hasSlot;
  }

  boolean lacksSlot() {
    return lacksSlot;
  }

  void setSlot(boolean has, boolean lacks) {
    hasSlot = has;
    lacksSlot = lacks;
  }

  /** Tells whether it goes on regardless of room, because the queue stood still for too long. */
  boolean isOverdue() {
    return overdue;
  }

  void markOverdue() {
    overdue = true;
  }

  double restAtStartBytes() {
    return restAtStartBytes;
  }

  void setRestAtStartBytes(double bytes) {
    restAtStartBytes = bytes;
  }

  /** Moves between a task and a loop, and counts its bytes and its time from here. */
  void beginLap(Stage as) {
    stage = as;
    lapBytes = holding.allocatedBytes();
    lapNanos = progress.runningNanos();
    lapHeldBytes = heldBytes();
  }

  double allocatedInLap() {
    return holding.allocatedBytes() - lapBytes;
  }

  long ranInLapNanos() {
    return progress.runningNanos() - lapNanos;
  }

  double survivedInLap() {
    return holding.survivedBytes() - lapHeldBytes;
  }
}
