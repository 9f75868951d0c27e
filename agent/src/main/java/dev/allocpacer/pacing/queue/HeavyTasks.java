package dev.allocpacer.pacing.queue;

import dev.allocpacer.config.Mode;
import dev.allocpacer.config.PolicyName;
import dev.allocpacer.config.Settings;
import dev.allocpacer.pacing.account.Account;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.LargestTasks;
import dev.allocpacer.pacing.account.TaskNotes;
import dev.allocpacer.pacing.queue.Claim.Stage;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.snapshot.LargeTask;
import dev.allocpacer.threads.Host;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The heavy tasks in flight, oldest first. A task's own threads have the queue decide when the task
 * arrives, grows, asks for a large array or ends. So nobody depends on the controller, which may
 * get no processor during a burst. It adds what the collections show, at each tick. All decide
 * under one lock, under which nothing is allocated in a full heap. Heavy tasks are few, and light
 * ones never take it.
 */
public final class HeavyTasks {
  /** From this share of the heap on a task is heavy. A hundred lighter ones still fit together. */
  public static final double HEAVY_HEAPS = 1 / 128.0;

  /** A task is active if it allocates this share of what makes it heavy. */
  private static final double STEP_HEAVIES = 1 / 64.0;

  private final Host host;
  private final ControlState control;
  private final Runnable wakeController;
  private final long heavyBytes;
  private final Kinds kinds = new Kinds();
  private final Peaks peaks = new Peaks();
  private final LargestTasks largest = new LargestTasks();
  private final Ledger ledger;
  private final Queue queue;
  private final Outlook outlook;
  private final Runaways runaways;

  private @Nullable Claim first;

  private double estimateScale = 1;
  private @Nullable Collected collected;

  private volatile @Nullable Stage entrance;

  public HeavyTasks(Host host, ControlState control, Runnable wakeController) {
    this.host = host;
    this.control = control;
    this.wakeController = wakeController;
    double heapBytes = (double) host.maxHeapBytes();
    heavyBytes = (long) (HEAVY_HEAPS * heapBytes);
    ledger = new Ledger(heapBytes, (double) heavyBytes);
    queue = new Queue(ledger, heapBytes);
    outlook = new Outlook(queue, host.nanoTime());
    runaways = new Runaways(ledger, peaks, heapBytes);
  }

  /** Loads what listing a task uses, so that no application thread has to. */
  public static void warmUp() {
    try {
      for (Class<?> type :
          new Class<?>[] {
            Claim.class,
            Stage.class,
            Holding.class,
            Progress.class,
            GrowthRate.class,
            Kind.class,
            TaskNotes.class
          }) {
        MethodHandles.lookup().ensureInitialized(type);
      }
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  public long heavyBytes() {
    return heavyBytes;
  }

  public Kinds kinds() {
    return kinds;
  }

  public Peaks peaks() {
    return peaks;
  }

  /** Returns how a task of a heavy kind is listed before its first line, or null if it is not. */
  public @Nullable Stage entrance() {
    return entrance;
  }

  /** Lists a task, unless it has a claim already. Takes the large array that it wants, or 0. */
  public void add(Claim.Runner runner, int kind, Stage stage, long arrayBytes) {
    Claim claim = new Claim(runner, kinds.of(kind), stage);
    synchronized (this) {
      if (runner.attach(claim)) {
        claim.setRestAtStartBytes(ledger.restBytes());
        link(claim);
        update(claim, arrayBytes);
      }
    }
  }

  /** Passes a task's place to the request that it is now a part of, unless that has one. */
  public synchronized void move(Claim claim, Claim.Runner request) {
    if (request.attach(claim)) {
      claim.setRunner(request);
    } else {
      remove(claim);
    }
  }

  /**
   * Reads a task anew, with the large array that it is about to allocate or else 0. Returns false
   * if the claim has just been dropped, as it is at the entrance, so that the task needs another.
   */
  public synchronized boolean update(Claim claim, long arrayBytes) {
    if (claim.stage() == Stage.ENDED) {
      return false;
    }
    read(claim, claim.runner().allocatedBytes(), arrayBytes);
    claim.announce((double) arrayBytes);
    decideFromTask();
    return true;
  }

  /** Gives a task a more exact kind than it began with. */
  public void rename(Claim claim, int kind) {
    Kind exact = kinds.of(kind);
    synchronized (this) {
      claim.setKind(exact);
      if (claim.isHeavy()) {
        exact.countHeavyRun();
      }
    }
  }

  /** Takes all that a task has allocated, and returns the most that it has held. */
  public synchronized long peakBytes(Claim claim, long allocatedBytes) {
    read(claim, allocatedBytes, 0);
    claim.notePeak(claim.measuredBytes());
    return claim.peakBytes();
  }

  /** Takes the end of a task, with all that it has allocated. */
  public synchronized void end(Claim claim, long allocatedBytes) {
    read(claim, allocatedBytes, 0);
    remove(claim);
    decideFromTask();
  }

  /**
   * Returns how many of a pool's threads are in the listed tasks, down to this one or to the last.
   */
  public synchronized int countIn(Account pool, @Nullable Claim youngest) {
    int count = 0;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      Identity identity = claim.runner().identity();
      count += identity != null && identity.pool().equals(pool) ? 1 : 0;
      if (claim.equals(youngest)) {
        break;
      }
    }
    return count;
  }

  /** Returns how long a task can expect to wait for the older ones, or 0 if that is unknown. */
  public synchronized long expectedWaitNanos(Claim waiter) {
    long nanos = 0;
    int running = 0;
    for (Claim claim = first; claim != null && !claim.equals(waiter); claim = claim.next()) {
      running += claim.goes() && claim.stage() == Stage.INSIDE ? 1 : 0;
      nanos += claim.goes() ? 0 : claim.kind().runningNanos();
    }
    return nanos / Math.max(1, running);
  }

  /** Returns the tasks that have held most, with those in flight as they stand now. */
  public List<LargeTask> largest() {
    synchronized (this) {
      for (Claim claim = first; claim != null; claim = claim.next()) {
        noteIfLarge(claim);
      }
    }
    return largest.view();
  }

  // The remaining methods are the controller's.

  /**
   * Reads what each task has done.
   *
   * @param ranNanos for how long the application has been able to run since the last call
   * @param scale the true bytes of virtual threads for each that the sites estimate
   * @param spareMemory whether the heap can spare the few bytes that reading a processor time takes
   */
  public synchronized void observe(long ranNanos, double scale, boolean spareMemory) {
    estimateScale = scale;
    Claim claim = first;
    while (claim != null) {
      Claim next = claim.next();
      long bytes = claim.runner().allocatedBytes();
      read(claim, bytes, 0);
      claim.holding().noteTick();
      if (bytes < 0) {
        remove(claim);
      } else if (claim.runner().isWaiting()) {
        claim.progress().waited();
      } else {
        long cpuNanos = spareMemory && queue.holds() ? claim.runner().cpuNanos() : 0;
        claim
            .progress()
            .ran(ranNanos, claim.holding().allocatedBytes(), STEP_HEAVIES * heavyBytes, cpuNanos);
      }
      claim = next;
    }
  }

  /** Takes the start of a collection, and what has been allocated since. */
  public synchronized void collectionBegan(double laterBytes) {
    ledger.collectionBegan(first, laterBytes);
  }

  /** Takes its end, with what survived. */
  public synchronized void collected(Collected kind, double afterBytes) {
    ledger.collected(first, kind, afterBytes);
    collected = kind;
  }

  /** Notes that no old collection is under way, so that the next one frees all that is dead. */
  public synchronized void betweenOldCollections() {
    ledger.doomDead();
  }

  public synchronized boolean isEmpty() {
    return first == null;
  }

  /**
   * Answers every task, and says how they stand.
   *
   * @param maySteer whether the options let the agent bring collections about
   * @param holdsRate whether the rate makes anybody wait
   */
  public synchronized void tick(boolean maySteer, boolean holdsRate, Standing into) {
    long nowNanos = host.nanoTime();
    long maxQueueNanos = control.rules().maxQueueNanos();
    queue.setRateIsHeld(holdsRate);
    Loops.find(first, (double) host.maxHeapBytes(), maxQueueNanos);
    if (collected != null && collected.freesOldGarbage()) {
      Loops.reconsider(first, queue.roomBytes());
    }
    runaways.judge(first, collected, maySteer, maxQueueNanos, nowNanos);
    collected = null;
    decide();
    peaks.update(first, ledger.restBytes());

    double unjudgedBytes = 0;
    boolean guessed = false;
    for (Claim claim = first; claim != null; claim = claim.next()) {
      double bytes = claim.holding().unjudgedBytes();
      unjudgedBytes += bytes;
      guessed |=
          bytes > heavyBytes
              && claim.kind().evidenceBytes() < heavyBytes
              && !claim.holding().hadArray();
    }
    into.set(queue, ledger, outlook.isNearlyCrowded(nowNanos), runaways.suspect() != null);
    into.setNeeds(
        runaways.needsCollection(nowNanos)
            || queue.waitsInDoubt(2 * heavyBytes)
            || (queue.holds() && (guessed || queue.isStuck()) && unjudgedBytes > 2 * heavyBytes),
        runaways.needsOldCollection() || (queue.isStuck() && !queue.isRestConfirmed()));
  }

  private void decideFromTask() {
    decide();
    if (!control.armed() && (queue.holds() || outlook.isNearlyCrowded(host.nanoTime()))) {
      wakeController.run();
    }
  }

  private void decide() {
    Rules rules = control.rules();
    Settings settings = rules.settings();
    boolean on = settings.mode() != Mode.OFF;
    Bulkheads.assign(first, on ? rules.maxQueueNanos() : -1);
    queue.decide(
        first,
        runaways.suspect(),
        on && settings.policy() == PolicyName.ADAPTIVE,
        rules.maxQueueNanos(),
        host.nanoTime());
    entrance = queue.entrance();
    Claim claim = first;
    while (claim != null) {
      Claim next = claim.next();
      if (claim.goes() && claim.stage() == Stage.REFUSABLE) {
        claim.setStage(Stage.INSIDE);
      } else if (claim.goes() && claim.stage() == Stage.ENTRANCE) {
        // It may spend seconds on a database before it holds anything, so nothing is set aside.
        remove(claim);
      }
      claim = next;
    }
  }

  private void read(Claim claim, long bytes, long arrayBytes) {
    Holding holding = claim.holding();
    claim.setNextReadBytes((bytes / heavyBytes + 1) * heavyBytes);
    holding.count(bytes, claim.runner().isEstimated() ? estimateScale : 1);
    if (!claim.isHeavy() && holding.allocatedBytes() + arrayBytes > heavyBytes) {
      claim.markHeavy();
      claim.kind().countHeavyRun();
      if (claim.stage() == Stage.ENTRANCE || claim.stage() == Stage.REFUSABLE) {
        claim.setStage(Stage.INSIDE);
      }
    }
  }

  private void noteIfLarge(Claim claim) {
    Identity identity = claim.runner().identity();
    if (identity != null && claim.isHeavy()) {
      long allocatedBytes = (long) claim.holding().allocatedBytes();
      largest.update(claim.notes(), identity.ownerName(), allocatedBytes, claim.peakBytes());
    }
  }

  private void link(Claim claim) {
    Claim last = first;
    while (last != null && last.next() != null) {
      last = last.next();
    }
    if (last == null) {
      first = claim;
    } else {
      last.setNext(claim);
    }
  }

  private void remove(Claim claim) {
    if (claim.stage() == Stage.ENDED) {
      return;
    }
    claim.announce(0);
    claim.notePeak(claim.measuredBytes());
    noteIfLarge(claim);
    if (claim.isHeavy() && claim.stage() == Stage.INSIDE && !claim.isCondemned()) {
      double peak = Math.max((double) claim.peakBytes(), claim.heldBytes());
      claim
          .kind()
          .learnSize(peak, claim.holding().allocatedBytes(), claim.progress().runningNanos());
      peaks.ended(claim, peak);
      outlook.ended(claim, peak, host.nanoTime());
    }
    if (claim.equals(first)) {
      first = claim.next();
    }
    for (Claim older = first; older != null; older = older.next()) {
      if (claim.equals(older.next())) {
        older.setNext(claim.next());
      }
    }
    claim.setNext(null);
    claim.setStage(Stage.ENDED);
    claim.answer(true);
    ledger.ended(claim);
    queue.ended(claim, host.nanoTime());
  }
}
