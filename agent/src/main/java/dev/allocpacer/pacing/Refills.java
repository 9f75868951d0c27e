package dev.allocpacer.pacing;

/** Runs on an application thread when its credit is used up: settles, charges, and may wait. */
final class Refills {
  /** A thread this far below its account's usual rate is not one of the heavy ones in it. */
  private static final double SLOW_THREAD = 0.25;

  /** An account's usual rate follows about this many of its last bytes. */
  private static final double THREAD_RATE_BYTES = 32 << 20;

  private final Board board;
  private final Accounts accounts;
  private final Lane exempt;
  private final Gates gates;
  private final Turns turns;
  private final Waiter waiter;
  private final TaskKinds kinds = new TaskKinds();
  private final SiteSampler sampler = new SiteSampler();
  private final long maxHeapBytes = Runtime.getRuntime().maxMemory();

  Refills(Board board, Accounts accounts, Lane exempt, Gates gates, Turns turns, Waiter waiter) {
    this.board = board;
    this.accounts = accounts;
    this.exempt = exempt;
    this.gates = gates;
    this.turns = turns;
    this.waiter = waiter;
  }

  void warmUp() {
    sampler.warmUp();
    waiter.warmUp();
  }

  /** Takes the size of the allocation that is about to be made. */
  void refill(ThreadState state, long siteBytes) {
    long nowNanos = System.nanoTime();
    Identity identity = state.identify(accounts, board.rules);
    if (identity.service) {
      state.credit.extend(state.id, Credit.MOST_BYTES);
      return;
    }
    Task task = state.task;
    long usedBytes = settle(state, identity, Math.max(0, siteBytes), nowNanos);
    // An array that cannot fit is about to fail, and takes nothing.
    long pendingBytes = siteBytes > maxHeapBytes ? 0 : Math.max(0, siteBytes);
    if (pendingBytes > Credit.MOST_BYTES && pendingBytes > board.largestBytes) {
      board.largestBytes = pendingBytes;
    }
    task.announcedLarge |= task.bytes + pendingBytes > Task.SMALL_BYTES;
    boolean large = task.large();
    double rate = task.bytesPerSecond(nowNanos);
    Lane lane = countInLane(task, identity, rate, usedBytes, nowNanos);
    long creditBytes = Credit.sizeFor(large ? rate : 0, state.virtual);
    state.credit.extend(state.id, creditBytes);
    // A virtual thread leaves its countdown to the next one, so it pays only for what is used.
    long aheadBytes = (state.virtual ? 0 : creditBytes) + pendingBytes;
    prepay(state, identity, lane, usedBytes, aheadBytes, nowNanos);
    if (board.lastRefiller != state.id) {
      board.company = board.lastRefiller != 0;
      board.lastRefiller = state.id;
    }
    if (large) {
      sampler.sample(identity.account.sites, nowNanos);
      joinIfHeavy(state, identity, identity.account.tasks.largeTaskBytes(), nowNanos);
    }
    waiter.settle(state, identity, nowNanos);
  }

  private Lane countInLane(
      Task task, Identity identity, double rate, long usedBytes, long nowNanos) {
    Account account = accounts.judgedWith(identity.account, nowNanos);
    Lane lane = identity.exempt ? exempt : laneOf(account, task.large(), rate, usedBytes);
    count(task, account, lane, usedBytes);
    return lane;
  }

  /** The start of a task that turns out heavy counts as heavy, or headroom would be kept for it. */
  @SuppressWarnings("ReferenceEquality") // An account has one lane of each kind.
  private static void count(Task task, Account account, Lane lane, long usedBytes) {
    long movedBytes = 0;
    if (lane == account.light) {
      task.lightBytes = Math.min(task.lightBytes + usedBytes, task.bytes + Credit.MOST_BYTES);
    } else if (lane == account.heavy && task.lightBytes > 0) {
      movedBytes = task.bytes - usedBytes > Task.SMALL_BYTES ? 0 : task.lightBytes;
      task.lightBytes = 0;
      account.light.counted.addAndGet(-movedBytes);
    }
    lane.counted.addAndGet(usedBytes + movedBytes);
  }

  /** Closes the books on the task so far: charges what it used, and refunds what it did not. */
  void close(ThreadState state) {
    long nowNanos = System.nanoTime();
    Identity identity = state.identify(accounts, board.rules);
    if (state.carrier) {
      return;
    }
    long usedBytes = settle(state, identity, 0, nowNanos);
    if (board.armed && !identity.service) {
      Task task = state.task;
      Lane lane = countInLane(task, identity, task.bytesPerSecond(nowNanos), usedBytes, nowNanos);
      prepay(state, identity, lane, usedBytes, 0, nowNanos);
      state.credit.extend(state.id, Credit.sizeFor(0, state.virtual));
    }
  }

  /** Waits for what the task has run up without waiting. */
  void payDebt(ThreadState state) {
    close(state);
    waiter.settle(state, state.identify(accounts, board.rules), System.nanoTime());
  }

  /** Notes the kind of a task that is starting, and if that is heavy waits for a turn at once. */
  void startTask(ThreadState state, Object work) {
    if (!turns.inForce()) {
      return;
    }
    Identity identity = state.identify(accounts, board.rules);
    state.task.kind = TaskKinds.keyOf(identity.account, work);
    long nowNanos = System.nanoTime();
    if (joinIfHeavy(state, identity, kinds.sureBytes(state.task.kind), nowNanos)) {
      gates.charge(state.debt, identity, exempt, 0, 0, nowNanos);
      waiter.settle(state, identity, nowNanos);
    }
  }

  /** Ends one task and begins the next, which inherits no debt. */
  void nextTask(ThreadState state) {
    Task task = state.task;
    if (task.large() || hasUncountedBytes(state)) {
      close(state);
    }
    Identity identity = state.identity;
    if (task.large()) {
      if (task.turn != Task.Turn.NOT_ASKED) {
        turns.leave(state);
      }
      if (identity != null && task.bounded) {
        identity.account.tasks.largeTaskEnded(task.bytes);
        if (identity.account.kind == Account.Kind.SCOPE) {
          identity.pool.tasks.largeTaskEnded(task.bytes);
        }
      }
    } else if (task.turn != Task.Turn.NOT_ASKED) {
      turns.leave(state);
    }
    kinds.ended(task.kind, task.bytes, turns.isHeavy((double) task.bytes));
    if (identity != null) {
      identity.pool.tasks.boundary();
    }
    gates.payTax(state.debt, true);
    state.debt.clear();
    state.safety.deferring = false;
    task.begin();
  }

  private boolean hasUncountedBytes(ThreadState state) {
    return !state.virtual
        && !state.carrier
        && state.credit.spansRest(board)
        && state.credit.unsettledBytes(JvmThreads.allocatedBytes()) > Credit.LEAST_BYTES;
  }

  /** Returns the bytes used since the last look, and adds them to the task and the report. */
  private long settle(ThreadState state, Identity identity, long pendingBytes, long nowNanos) {
    Task task = state.task;
    boolean firstLook = !state.credit.isFrom(board.epoch);
    long counter = state.virtual ? -1 : JvmThreads.allocatedBytes();
    boolean rested = counter >= 0 && state.credit.spansRest(board);
    long unreported = state.takeUnreported(counter);
    long usedBytes = state.credit.settle(state.id, counter, unreported, pendingBytes, board);
    task.uncountedBytes = rested ? Math.max(0, usedBytes - Credit.MOST_BYTES) : 0;
    if (counter >= 0) {
      identity.account.allocatedBytes.addAndGet(unreported);
    } else if (board.armed) {
      identity.account.allocatedBytes.addAndGet(usedBytes);
      if (!board.uncountedRefilled) {
        board.uncountedRefilled = true;
      }
    }
    if (firstLook) {
      state.debt.clear();
      task.bytes = 0;
      task.announcedLarge = false;
    }
    if (firstLook || task.fresh) {
      // These bytes may belong to many earlier tasks, so the present one starts from nothing.
      task.fresh = false;
      task.restartRate(nowNanos - (task.uncountedBytes > 0 ? 20_000_000 : 0));
      // Those beyond any credit do not, since a boundary during a rest would have settled them.
      task.add(task.uncountedBytes, nowNanos);
    } else {
      task.add(usedBytes, nowNanos);
    }
    return usedBytes;
  }

  private void prepay(
      ThreadState state, Identity identity, Lane lane, long used, long ahead, long nowNanos) {
    long dueBytes = used - state.credit.prepaidBytes + ahead;
    state.credit.prepaidBytes = ahead;
    gates.charge(state.debt, identity, lane, dueBytes, state.task.uncountedBytes, nowNanos);
  }

  private static Lane laneOf(Account account, boolean large, double rate, long usedBytes) {
    if (!large) {
      return account.light;
    }
    double usual = account.threadBytesPerSecond;
    double weight = Math.min(1, usedBytes / THREAD_RATE_BYTES);
    account.threadBytesPerSecond = usual + weight * (rate - usual);
    return rate > 0 && rate < SLOW_THREAD * usual ? account.light : account.heavy;
  }

  /** Queues the task for a turn if it is expected to be heavy, and returns whether it did. */
  private boolean joinIfHeavy(
      ThreadState state, Identity identity, double expectedBytes, long nowNanos) {
    boolean joins =
        turns.inForce()
            && turns.isHeavy(expectedBytes)
            && state.task.turn == Task.Turn.NOT_ASKED
            && state.task.bounded
            && !identity.exempt
            && identity.rules.enforced;
    if (joins) {
      turns.join(state, expectedBytes, nowNanos);
    }
    return joins;
  }
}
