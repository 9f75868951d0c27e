package dev.allocpacer.pacing;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.sensor.HeapSensor;
import dev.allocpacer.gc.steering.GcSteering;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.account.Accounts;
import dev.allocpacer.pacing.account.FairShares;
import dev.allocpacer.pacing.account.Routes;
import dev.allocpacer.pacing.account.SiteSampler;
import dev.allocpacer.pacing.account.WaitLedger;
import dev.allocpacer.pacing.admission.Admission;
import dev.allocpacer.pacing.control.Controller;
import dev.allocpacer.pacing.direct.CollectionRequests;
import dev.allocpacer.pacing.direct.DirectBudget;
import dev.allocpacer.pacing.history.History;
import dev.allocpacer.pacing.history.Journal;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.refill.Aborts;
import dev.allocpacer.pacing.refill.Announcements;
import dev.allocpacer.pacing.refill.Boundaries;
import dev.allocpacer.pacing.refill.Dispatch;
import dev.allocpacer.pacing.refill.HandOvers;
import dev.allocpacer.pacing.refill.QueueCalls;
import dev.allocpacer.pacing.refill.Refills;
import dev.allocpacer.pacing.refill.RouteCalls;
import dev.allocpacer.pacing.refill.Scopes;
import dev.allocpacer.pacing.refill.Shedding;
import dev.allocpacer.pacing.safety.StackCheck;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.PacerEvents;
import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.signal.WaiterCounts;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.pacing.waiting.Gates;
import dev.allocpacer.pacing.waiting.Parking;
import dev.allocpacer.pacing.waiting.Waiter;
import dev.allocpacer.rate.WaitBudget;
import dev.allocpacer.threads.Host;

/**
 * The parts of pacing, connected. They start no thread and know the JVM only through what they are
 * given, so the simulator runs the same ones.
 */
final class Parts {
  /** The JVM, or a model of it. */
  record Environment(
      Host host,
      Collector collector,
      HeapSensor sensor,
      GcSteering steering,
      StackCheck stack,
      Parking parking,
      long jvmStartNanos) {}

  /** How to wake each of the threads that run the parts. */
  record Wakers(Runnable controller, Runnable housekeeper, Runnable lockWatch, Runnable cleaner) {}

  final Forecasts forecasts = new Forecasts();
  final WaitLedger ledger = new WaitLedger();
  final SiteSampler sampler = new SiteSampler();
  final Routes routes = new Routes();
  final ControlState control;
  final HeavyTasks heavyTasks;
  final WaiterCounts waiters;
  final ThreadTable threads;
  final Accounts accounts;
  final Journal journal;
  final History history;
  final CollectionRequests requests;
  final DirectBudget direct;
  final Waiter waiter;
  final Dispatch dispatch;
  final Scopes scopes;
  final Controller controller;

  Parts(Settings settings, Environment jvm, Wakers wake, Log log, PacerEvents events) {
    Host host = jvm.host;
    Budget budget = new Budget(Accounts.SHARES + 1);
    RefillStats stats = new RefillStats();

    control = new ControlState(new Rules(settings, host.nanoTime()), host);
    heavyTasks = new HeavyTasks(host, control, wake.controller);
    waiters = new WaiterCounts(wake.lockWatch);
    threads = new ThreadTable(host);
    accounts = new Accounts(budget, host);
    journal = new Journal(log, wake.housekeeper);
    history = new History(journal, jvm.jvmStartNanos);
    requests = new CollectionRequests(jvm.steering, wake.cleaner);
    WaitBudget waits = new WaitBudget(host.nanoTime());
    direct = DirectBudget.ofThisJvm(control, host, waits, jvm.steering::canCollect, wake.cleaner);
    FairShares shares =
        new FairShares(accounts, budget.share(Accounts.SHARES), host.maxHeapBytes());

    Gates gates = new Gates(control, waiters, budget, direct);
    HandOvers handOvers = new HandOvers(host, heavyTasks);
    waiter =
        new Waiter(
            host,
            gates,
            jvm.stack,
            jvm.parking,
            waiters,
            ledger,
            events,
            heavyTasks,
            handOvers::holdsUpPool,
            threads);
    Announcements announcements = new Announcements(heavyTasks);
    Refills refills =
        new Refills(
            host,
            control,
            accounts,
            shares.exemptLane(),
            stats,
            gates,
            waiter,
            announcements,
            sampler,
            new Aborts(heavyTasks.peaks(), host.maxHeapBytes(), jvm.stack, log));
    Shedding shedding = new Shedding(host, refills, announcements, heavyTasks, log);
    Boundaries boundaries = new Boundaries(control, refills, announcements, handOvers);
    RouteCalls calls =
        new RouteCalls(routes, refills, boundaries, announcements, shedding, handOvers);
    QueueCalls queues = new QueueCalls(host, boundaries, announcements);
    Dispatch entry = new Dispatch(host, threads, refills, boundaries, calls, queues, handOvers);
    dispatch = entry;
    scopes = new Scopes(control, threads, refills, boundaries, fault -> entry.fault = fault);

    controller =
        new Controller(
            host,
            new Controller.Gc(jvm.collector, jvm.sensor, jvm.steering, requests),
            new Controller.Shared(control, threads, budget, shares, stats, waiters, ledger, waits),
            forecasts,
            new Admission(host, jvm.collector, threads, heavyTasks, stats, forecasts.flow()),
            history);
  }
}
