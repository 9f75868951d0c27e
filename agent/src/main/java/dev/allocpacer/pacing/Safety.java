package dev.allocpacer.pacing;

/** Decides whether a thread may wait where it is, or must carry its debt a little further. */
final class Safety {
  /** The answer. */
  enum Place {
    SAFE,
    /** The thread holds a lock, and may wait only for as long as nobody else wants it. */
    UNDER_LOCK,
    UNSAFE
  }

  /** What the looks at one thread have found. Only that thread touches it. */
  static final class History {
    /** Whether it has been in debt and under a lock at each look since the time below. */
    boolean deferring;

    private long sinceNanos;
    private long sinceBytes;
    private int deferrals;
    private long clearLooks;

    void paidUp() {
      deferring = false;
      deferrals = 0;
    }
  }

  /** A lock held for longer than this, or across this much of the heap, encloses the whole job. */
  private static final long LOCK_GRACE_NANOS = 250_000_000;

  private static final int LOCK_GRACE_HEAP_DIVISOR = 128;

  /** With more waiters than this, the cost of looking at stacks adds up. */
  private static final int CROWD = 32;

  /** After this many clear stacks in a row, one in this many is looked at in a crowd. */
  private static final int TRUSTED_LOOKS = 8;

  /** A thread that was once found under a lock needs this many more to be trusted. */
  private static final int WARY_LOOKS = 1000;

  private static final int MOST_DOUBLINGS = 6;

  private final Board board;
  private final StackProbe probe = new StackProbe();
  private final long lockGraceBytes = Runtime.getRuntime().maxMemory() / LOCK_GRACE_HEAP_DIVISOR;

  Safety(Board board) {
    this.board = board;
  }

  /** Loads and links what a look uses, so that no application thread has to. */
  void warmUp() {
    probe.look();
    HeldLocks.warmUp();
  }

  Place of(ThreadState state, Cause cause, long nowNanos) {
    History history = state.safety;
    StackProbe.Finding finding = look(history);
    boolean underLock = finding == StackProbe.Finding.MONITOR || state.locks.anyHeld();
    if (finding == StackProbe.Finding.UNSAFE
        || (underLock && !graceIsOver(state, cause, nowNanos))) {
      // Looks again soon, at an uneven distance so as not to fall in step with a loop.
      long distance = Credit.LEAST_BYTES << Math.min(history.deferrals / 2, MOST_DOUBLINGS);
      history.deferrals = Math.min(history.deferrals + 1, 2 * MOST_DOUBLINGS);
      state.credit.extend(state.id, 1 + Math.floorMod(System.nanoTime() * 31, distance));
      return Place.UNSAFE;
    }
    history.deferring = underLock;
    history.deferrals = 0;
    return underLock ? Place.UNDER_LOCK : Place.SAFE;
  }

  private StackProbe.Finding look(History history) {
    if (history.clearLooks >= TRUSTED_LOOKS
        && board.waiters.get() > CROWD
        && ++history.clearLooks % TRUSTED_LOOKS != 0) {
      return StackProbe.Finding.CLEAR;
    }
    StackProbe.Finding finding = probe.look();
    history.clearLooks = finding == StackProbe.Finding.CLEAR ? history.clearLooks + 1 : -WARY_LOOKS;
    return finding;
  }

  private boolean graceIsOver(ThreadState state, Cause cause, long nowNanos) {
    History history = state.safety;
    if (!history.deferring || state.locks.anyWanted()) {
      history.deferring = true;
      history.sinceNanos = nowNanos;
      history.sinceBytes = state.task.bytes;
    }
    // A limit is an average, which can be made up afterwards. The heap cannot wait that long.
    return nowNanos - history.sinceNanos > LOCK_GRACE_NANOS
        || (cause != Cause.LIMIT && state.task.bytes - history.sinceBytes > lockGraceBytes);
  }
}
