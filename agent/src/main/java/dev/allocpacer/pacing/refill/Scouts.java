package dev.allocpacer.pacing.refill;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.account.WaitLedger;
import dev.allocpacer.pacing.safety.StackCheck;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.OpenScope;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.threads.Host;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a burst on a route that is not yet known. One request goes ahead, and the others wait
 * at their start until it has ended or turned out heavy. Otherwise all would be past the point of
 * refusal, and perhaps hold a connection, before anything was known of them.
 */
public final class Scouts {
  /** A heavy task shows itself within this time, even with its classes still to load. */
  private static final long MAX_NANOS = 2_000_000_000;

  private static final long POLL_NANOS = 5_000_000;

  private final Host host;
  private final ControlState control;
  private final StackCheck stack;
  private final Parking parking;
  private final WaitLedger ledger;
  private final Map<RouteAccount, Scout> scouts = new ConcurrentHashMap<>();

  /** A class, since a record's equals would be linked on an application thread. */
  private static final class Scout {
    private final Task task;
    private final long serial;
    private final int kind;
    private final long startNanos;

    Scout(Task task, long startNanos) {
      this.task = task;
      this.startNanos = startNanos;
      serial = task.serial();
      kind = task.kind();
    }

    boolean runs() {
      return task.serial() == serial;
    }

    boolean isHeavy() {
      return task.isFollowed() && runs();
    }
  }

  public Scouts(
      Host host, ControlState control, StackCheck stack, Parking parking, WaitLedger ledger) {
    this.host = host;
    this.control = control;
    this.stack = stack;
    this.parking = parking;
    this.ledger = ledger;
  }

  /** Returns whether the route's scout is of this one's kind, and has turned out heavy. */
  boolean findHeavy(ThreadState state, Identity identity, RouteAccount route, Task task) {
    if (!route.isUnproven()) {
      return false;
    }
    long heavyNanosBefore = route.heavyNanos();
    Scout scout = scoutOf(route, task);
    if (scout == null || scout.kind != task.kind()) {
      return false;
    }
    Wait wait = new Wait(state, identity, scout);
    OpenScope scope = state.scope();
    if (identity.rules().enforced()
        && wait.nextSleepNanos() > 0
        && (scope == null || !scope.forbidsWaiting())
        && !state.locks().anyHeld()
        && stack.look(true) == StackCheck.Finding.CLEAR) {
      state.beginWait();
      parking.await(wait);
    }
    // One that has ended meanwhile is heavy if its running time was taken.
    return scout.isHeavy() || route.heavyNanos() != heavyNanosBefore;
  }

  /** Tells whether the route's scout has turned out heavy, and is still running. */
  boolean isHeavyOneOut(RouteAccount route) {
    Scout scout = scouts.get(route);
    return scout != null && scout.isHeavy();
  }

  /** Returns the request that has gone ahead, or null if that is now this one. */
  private @Nullable Scout scoutOf(RouteAccount route, Task task) {
    Scout own = new Scout(task, host.nanoTime());
    while (true) {
      Scout ahead = scouts.putIfAbsent(route, own);
      if (ahead == null || ahead.runs()) {
        return ahead;
      }
      scouts.remove(route, ahead);
    }
  }

  private final class Wait implements Parking.Wait {
    private final ThreadState state;
    private final Identity identity;
    private final Scout scout;
    private final long startNanos = host.nanoTime();

    Wait(ThreadState state, Identity identity, Scout scout) {
      this.state = state;
      this.identity = identity;
      this.scout = scout;
    }

    @Override
    public long nextSleepNanos() {
      long maxNanos = Math.min(MAX_NANOS, identity.rules().maxQueueNanos());
      boolean over =
          !scout.runs()
              || scout.isHeavy()
              || host.nanoTime() - scout.startNanos > maxNanos
              || control.stopped()
              || state.thread().isInterrupted();
      return over ? 0 : POLL_NANOS;
    }

    @Override
    public WaitCause cause() {
      return WaitCause.TURN;
    }

    @Override
    public void end() {
      long nanos = host.nanoTime() - startNanos;
      state.endWait(nanos);
      state.tasks().current().addQueued(nanos);
      ledger.waited(identity.account(), WaitCause.TURN, nanos);
    }
  }
}
