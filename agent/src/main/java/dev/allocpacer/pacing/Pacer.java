package dev.allocpacer.pacing;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapSensor;
import dev.allocpacer.hook.AllocPacerBridge;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.hook.AllocPacerRuntime;
import dev.allocpacer.log.Log;
import dev.allocpacer.snapshot.Episode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Wires the pacing machinery together, connects it to the hook, and runs its threads. */
public final class Pacer {
  private static final long CLEANER_SLEEP_NANOS = 60_000_000_000L;

  private final Log log;
  private final PacerEvents events;
  private final Loop controlLoop = new Loop("controller");
  private final Loop housekeepingLoop = new Loop("housekeeper");
  private final Loop cleanerLoop = new Loop("cleaner");
  private final ThreadTable threads = new ThreadTable();
  private final WaitLedger ledger = new WaitLedger();
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final Board board;
  private final Accounts accounts;
  private final Journal journal;
  private final CollectionRequests requests;
  private final DirectBudget direct;
  private final Waiter waiter;
  private final Refills refills;
  private final Dispatch dispatch;
  private final Controller controller;
  private final Census census;
  private final Housekeeping housekeeping;
  private boolean directStoodDown;

  public Pacer(Settings settings, Log log, Collector collector, PacerEvents events) {
    this(settings, log, collector, HeapSensor.of(collector), events);
  }

  Pacer(Settings settings, Log log, Collector collector, HeapSensor sensor, PacerEvents events) {
    this.log = log;
    this.events = events;
    Budget budget = new Budget(Accounts.SHARES + 1);
    Turns turns = new Turns();
    board = new Board(new Rules(settings));
    accounts = new Accounts(budget);
    journal = new Journal(log, housekeepingLoop::wake);
    requests = new CollectionRequests(collector, cleanerLoop::wake);
    direct =
        DirectBudget.ofThisJvm(
            board, requests.steering.canCollect() && settings.steerGc(), cleanerLoop::wake);
    FairShares shares =
        new FairShares(accounts, budget.share(Accounts.SHARES), Runtime.getRuntime().maxMemory());
    Gates gates = new Gates(board, budget, direct);
    waiter = new Waiter(board, gates, ledger, events, housekeepingLoop::wake);
    refills = new Refills(board, accounts, shares.exempt, gates, turns, waiter);
    dispatch = new Dispatch(board, threads, accounts, refills, direct, waiter);
    controller =
        new Controller(board, budget, collector, sensor, shares, turns, requests, ledger, journal);
    census = new Census(board, threads, accounts);
    housekeeping =
        new Housekeeping(board, census, new LockWatch(threads), journal, controller.ticks);
    notes.addAll(sensor.notes());
  }

  /** Does the slow part of the start, which leaves the hook alone. */
  public void prepare() {
    for (String note : notes) {
      // With no report wanted, a healthy JVM hears nothing from us.
      if (board.rules.settings.reports().isEmpty()) {
        log.info(note);
      } else {
        log.warn(note);
      }
    }
    refills.warmUp();
    census.take();
    dispatch.on(AllocPacerRuntime.REFILL, null, 0);
    dispatch.on(AllocPacerRuntime.JOB_ENDS, null, 0);
  }

  /** Connects the hook, after {@link #prepare}. A limit is in force when this returns. */
  public void start() {
    AllocPacerHook.connect(dispatch);
    AllocPacerBridge.SCOPES_V1.set(dispatch::open);
    AllocPacerBridge.PRESSURE_V1.set(controller.gauges::pressure);
    controller.tick();
    controlLoop.start(this::control, fault -> fail("the controller", fault));
    housekeepingLoop.start(this::keepHouse, fault -> fail("housekeeping", fault));
    cleanerLoop.start(this::collect, fault -> fail("asking for a collection", fault));
  }

  /** Takes new options. Threads that wait under the old ones go on. */
  public synchronized void reconfigure(Settings settings) {
    controller.reconfigure(settings);
    board.rules = new Rules(settings);
    controlLoop.wake();
  }

  /** Releases all waiters, disconnects the hook and ends our threads. The view stays readable. */
  public void stop() {
    failedInHook();
    disconnect();
    controlLoop.join();
    housekeepingLoop.join();
    cleanerLoop.join();
    // The controller may have armed the sites once more in its last tick.
    AllocPacerHook.connect(null);
  }

  /** Stops pacing for good, and says so the first time. */
  public void fail(String what, Throwable fault) {
    if (log.shows(Log.Level.DEBUG)) {
      log.debug(Arrays.toString(fault.getStackTrace()));
    }
    failWith(what + " failed (" + fault + ")");
  }

  public void onWait(WaitListener listener) {
    waiter.listen(listener);
  }

  /** Takes word of a stalled cycle, a degenerated or full collection, or an evacuation failure. */
  public void noteTrouble() {
    controller.troubles.incrementAndGet();
    controlLoop.wake();
  }

  public PacerView view() {
    census.take();
    return new PacerView(
        controller.gauges.view(failure.get()),
        ledger.view(),
        accounts.view(),
        direct.view(),
        controller.forecasts.rows(),
        journal.episodes(),
        controller.timeline.view(),
        allNotes());
  }

  private List<String> allNotes() {
    List<String> all = new ArrayList<>(notes);
    all.addAll(requests.steering.notes());
    return List.copyOf(all);
  }

  private long control() {
    if (failedInHook()) {
      return 0;
    }
    long startNanos = System.nanoTime();
    long sleepNanos = controller.tick();
    events.ticked(System.nanoTime() - startNanos);
    return sleepNanos;
  }

  private boolean failedInHook() {
    Throwable fault = dispatch.fault;
    if (fault != null) {
      fail("a refill", fault);
    }
    return fault != null;
  }

  private long keepHouse() {
    long sleepNanos = housekeeping.step();
    if (housekeeping.controllerHangs()) {
      failWith("the controller has stopped responding");
    }
    return sleepNanos;
  }

  private long collect() {
    if (!direct.cleanIfWanted(requests::collect) && !directStoodDown) {
      directStoodDown = true;
      String cause = "collections free almost no direct memory: the buffers are in use";
      notes.add("Pacing of direct memory stood down because " + cause + ".");
      log.warn("standing down for direct memory: " + cause);
    }
    requests.serve();
    return CLEANER_SLEEP_NANOS;
  }

  private void failWith(String message) {
    disconnect();
    if (failure.compareAndSet(null, message)) {
      journal.add(new Episode(controller.uptimeMillis(System.nanoTime()), "failed", message));
      log.warn(message + "; the application runs on unpaced");
    }
  }

  private void disconnect() {
    board.stopped = true;
    requests.steering.restore();
    AllocPacerHook.connect(null);
    AllocPacerBridge.SCOPES_V1.set(null);
    AllocPacerBridge.PRESSURE_V1.set(null);
    controlLoop.stop();
    housekeepingLoop.stop();
    cleanerLoop.stop();
  }
}
