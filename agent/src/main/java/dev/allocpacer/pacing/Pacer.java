package dev.allocpacer.pacing;

import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.gc.sensor.HeapSensor;
import dev.allocpacer.gc.steering.GcSteering;
import dev.allocpacer.hook.AllocPacerBridge;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.hook.AllocPacerRuntime;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.refill.HandOvers;
import dev.allocpacer.pacing.safety.StackProbe;
import dev.allocpacer.pacing.signal.PacerEvents;
import dev.allocpacer.pacing.signal.WaitListener;
import dev.allocpacer.pacing.task.WorkNames;
import dev.allocpacer.pacing.upkeep.Census;
import dev.allocpacer.pacing.upkeep.Housekeeping;
import dev.allocpacer.pacing.upkeep.LockWatch;
import dev.allocpacer.pacing.waiting.Parking;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.threads.Host;
import dev.allocpacer.threads.JvmHost;
import dev.allocpacer.threads.Loop;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Connects the parts of pacing to the hook, and runs their threads. */
public final class Pacer {
  /** How long a stop waits for the waiters to notice it. */
  private static final int MAX_RELEASE_MILLIS = 100;

  private static final long FULL_HEAP_SLEEP_NANOS = 100_000_000;
  private static final long CLEANER_SLEEP_NANOS = 60_000_000_000L;

  private final Log log;
  private final PacerEvents events;
  private final Loop controlLoop = new Loop("controller");
  private final Loop housekeepingLoop = new Loop("housekeeper");
  private final Loop lockWatchLoop = new Loop("lock-watch");
  private final Loop cleanerLoop = new Loop("cleaner");
  private final Loop canaryLoop = new Loop("canary");
  private final Loop[] loops = {
    canaryLoop, controlLoop, housekeepingLoop, lockWatchLoop, cleanerLoop
  };
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final StackProbe probe = new StackProbe();
  private final GcSteering steering;
  private final Parts parts;
  private final Census census;
  private final Housekeeping housekeeping;
  private boolean directStoodDown;

  public Pacer(Settings settings, Log log, Collector collector, PacerEvents events) {
    this(
        settings,
        log,
        collector,
        HeapSensor.of(collector),
        new JvmHost(Runtime.getRuntime().maxMemory()),
        events);
  }

  Pacer(
      Settings settings,
      Log log,
      Collector collector,
      HeapSensor sensor,
      Host host,
      PacerEvents events) {
    this.log = log;
    this.events = events;
    steering = GcSteering.of(collector);
    long uptimeNanos = ManagementFactory.getRuntimeMXBean().getUptime() * 1_000_000;
    parts =
        new Parts(
            settings,
            new Parts.Environment(
                host,
                collector,
                sensor,
                steering,
                probe,
                Parking::park,
                host.nanoTime() - uptimeNanos),
            new Parts.Wakers(
                controlLoop::wake, housekeepingLoop::wake, lockWatchLoop::wake, cleanerLoop::wake),
            log,
            events);
    census = new Census(parts.control, parts.threads, parts.accounts);
    housekeeping = new Housekeeping(census, parts.journal, parts.controller::ticks);
    notes.addAll(sensor.notes());
  }

  /** Does the slow part of the start, which leaves the hook alone. */
  public void prepare() {
    for (String note : notes) {
      // With no report wanted, a healthy JVM hears nothing from us.
      if (parts.control.rules().settings().reports().isEmpty()) {
        log.info(note);
      } else {
        log.warn(note);
      }
    }
    // A refill may interrupt any of the JDK's code, so what it uses is loaded and linked here.
    parts.sampler.warmUp();
    probe.warmUp();
    census.take();
    WorkNames.kindOf("", new FutureTask<>(() -> {}, null));
    parts.waiter.warmUp();
    HeavyTasks.warmUp();
    HandOvers.warmUp();
    parts.dispatch.on(AllocPacerRuntime.REFILL, null, 0);
    parts.dispatch.on(AllocPacerRuntime.JOB_ENDS, null, 0);
  }

  /** Connects the hook, after {@link #prepare}. A limit is in force when this returns. */
  public void start() {
    AllocPacerHook.connect(parts.dispatch);
    AllocPacerHook.announceArraysAbove(parts.heavyTasks.heavyBytes());
    AllocPacerBridge.SCOPES_V1.set(parts.scopes::open);
    AllocPacerBridge.PRESSURE_V1.set(parts.history.gauges()::pressure);
    parts.controller.tick();
    LockWatch locks = new LockWatch(parts.threads, parts.waiters);
    controlLoop.start(this::control, fault -> fail("the controller", fault));
    housekeepingLoop.start(this::keepHouse, fault -> fail("housekeeping", fault));
    lockWatchLoop.start(locks::step, fault -> fail("watching locks", fault));
    parts.controller.canary().wakeBy(canaryLoop::wake);
    canaryLoop.start(parts.controller.canary()::step, fault -> fail("measuring delays", fault));
    cleanerLoop.start(this::collect, fault -> fail("asking for a collection", fault));
  }

  /** Takes new options. Threads that wait under the old ones go on. */
  public synchronized void reconfigure(Settings settings) {
    parts.controller.reconfigure(settings);
    controlLoop.wake();
  }

  /** Releases all waiters, disconnects the hook and ends our threads. The view stays readable. */
  public void stop() {
    failedInHook();
    disconnect();
    for (Loop loop : loops) {
      loop.join();
    }
    // Waits that ended during the last snapshot would be in some of its tables and not in others.
    for (int i = 0; i < MAX_RELEASE_MILLIS && parts.waiters.all() > 0; i++) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Stops pacing for good, and says so the first time. */
  public void fail(String what, Throwable fault) {
    if (log.shows(Log.Level.DEBUG)) {
      log.debug(Arrays.toString(fault.getStackTrace()));
    }
    failWith(what + " failed (" + fault + ")");
  }

  public void onWait(WaitListener listener) {
    parts.waiter.listen(listener);
  }

  /** Takes word of a stalled cycle, a degenerated or full collection, or an evacuation failure. */
  public void noteTrouble() {
    parts.controller.noteTrouble();
    controlLoop.wake();
  }

  public Evidence evidence() {
    return new Evidence(parts, parts.history.liveTrend());
  }

  public PacerView view() {
    census.take();
    List<String> allNotes = new ArrayList<>(notes);
    allNotes.addAll(steering.notes());
    List<Route> inFlight = new ArrayList<>();
    parts.threads.forEach(state -> state.visit().report(state, inFlight));
    return new PacerView(
        parts.history.gauges().view(failure.get()),
        parts.ledger.view(),
        parts.accounts.view(),
        parts.routes.view(inFlight),
        parts.controller.lightDelay(),
        parts.controller.taskMemory(),
        parts.direct.view(),
        parts.forecasts.rows(),
        parts.journal.episodes(),
        parts.history.timeline().view(),
        List.copyOf(allNotes));
  }

  private long control() {
    if (failedInHook()) {
      return 0;
    }
    long startNanos = System.nanoTime();
    long sleepNanos = parts.controller.tick();
    events.ticked(System.nanoTime() - startNanos);
    return sleepNanos;
  }

  private boolean failedInHook() {
    Throwable fault = parts.dispatch.fault;
    if (fault != null) {
      fail("a refill", fault);
    }
    return fault != null;
  }

  private long keepHouse() {
    // Each allocation that fails costs two full collections.
    if (FreeMemory.ofThisJvm().isHeapExhausted()) {
      return FULL_HEAP_SLEEP_NANOS;
    }
    steering.review();
    parts.forecasts.catchUp();
    long sleepNanos = housekeeping.step();
    if (housekeeping.controllerHangs()) {
      failWith("the controller has stopped responding");
    }
    return sleepNanos;
  }

  private long collect() {
    if (!parts.direct.cleanIfWanted(parts.requests::collect) && !directStoodDown) {
      directStoodDown = true;
      String cause = "collections free almost no direct memory: the buffers are in use";
      notes.add("Pacing of direct memory stood down because " + cause + ".");
      log.warn("standing down for direct memory: " + cause);
    }
    parts.requests.serve();
    return CLEANER_SLEEP_NANOS;
  }

  private void failWith(String message) {
    disconnect();
    if (failure.compareAndSet(null, message)) {
      long atMillis = parts.history.uptimeMillis(System.nanoTime());
      parts.journal.add(new Episode(atMillis, "failed", message));
      log.warn(message + "; the application runs on unpaced");
    }
  }

  private void disconnect() {
    parts.control.stop();
    AllocPacerHook.connect(null);
    AllocPacerBridge.SCOPES_V1.set(null);
    AllocPacerBridge.PRESSURE_V1.set(null);
    for (Loop loop : loops) {
      loop.stop();
    }
    steering.restore();
  }
}
