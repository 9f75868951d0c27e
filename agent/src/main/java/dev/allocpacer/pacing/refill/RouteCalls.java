package dev.allocpacer.pacing.refill;

import dev.allocpacer.frameworks.OpenTelemetry;
import dev.allocpacer.frameworks.RouteName;
import dev.allocpacer.frameworks.RouteSite;
import dev.allocpacer.frameworks.RouteSites;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.account.Routes;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.task.WorkNames;
import dev.allocpacer.pacing.thread.RouteVisit;
import dev.allocpacer.pacing.thread.ThreadState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes the calls of the frameworks' advice, on an application thread. */
public final class RouteCalls {
  private final Routes routes;
  private final Refills refills;
  private final Boundaries boundaries;
  private final Announcements announcements;
  private final Shedding shedding;
  private final HandOvers handOvers;

  public RouteCalls(
      Routes routes,
      Refills refills,
      Boundaries boundaries,
      Announcements announcements,
      Shedding shedding,
      HandOvers handOvers) {
    this.routes = routes;
    this.refills = refills;
    this.boundaries = boundaries;
    this.announcements = announcements;
    this.shedding = shedding;
    this.handOvers = handOvers;
  }

  /** Takes what {@link AllocPacerRuntime#ROUTE_ENTERS} describes. */
  void enter(ThreadState state, int number, @Nullable Object[] call) {
    RouteSite site = RouteSites.ALL.get(number);
    Object self = call[0];
    Object[] arguments = (Object[]) Objects.requireNonNull(call[1]);
    RouteVisit visit = state.visit();
    if (site.role() == RouteSite.Role.FOLLOWS_REFUSAL) {
      call[2] = visit.isRefused() ? site.refusal(self, arguments, 0) : null;
      visit.setRefused(call[2] != null);
      return;
    }
    if (site.role() == RouteSite.Role.RUNS) {
      boundaries.beginRequest(state, arguments.length > 0 ? arguments[0] : self);
      resume(state, site, self, arguments);
    }
    RouteName name = site.route(self, arguments);
    if (name == null || !visit.takesName(name.isExact()) || !name(state, name)) {
      return;
    }
    state.part().setMayShare(!site.isJob());
    Identity identity = refills.identify(state);
    Task task = state.tasks().current();
    if (!name.refusable() || !identity.isSheddable()) {
      boundaries.queueIfHeavy(state, task);
      return;
    }
    long retrySeconds = shedding.admit(state, identity, task);
    call[2] = retrySeconds > 0 ? site.refusal(self, arguments, retrySeconds) : null;
    if (call[2] != null) {
      visit.setRefused(true);
      shedding.count(state, identity);
      // Writing the refusal allocates too, and must wait neither in its place nor at the entrance.
      task.takeFirstEntrance();
      announcements.ending(task, state.bytes(state.counter()));
    }
  }

  /** A framework may come back to a request whose answer was deferred. */
  private void resume(
      ThreadState state, RouteSite site, @Nullable Object self, Object[] arguments) {
    if (handOvers.anyResumable() && state.visit().route() == null) {
      Object key = site.key(self, arguments);
      Task task = state.tasks().requestOrJob();
      if (key != null && task != null) {
        handOvers.resume(state, task, key);
      }
    }
  }

  /** Returns false if the thread has no task to name. */
  private boolean name(ThreadState state, RouteName name) {
    Task named = state.tasks().requestOrJob();
    if (named == null) {
      return false;
    }
    if (boundaries.hasLimits()) {
      refills.close(state);
    }
    RouteAccount route = routes.find(name.verb(), name.pattern());
    state.visit().setRefused(false);
    state.visit().begin(route, name.isExact(), named, named.startBytes(), state.waitedNanos());
    announcements.rename(state.tasks().current(), WorkNames.kindOfRoute(route.name(), name.path()));
    return true;
  }

  /** Takes what {@link AllocPacerRuntime#ROUTE_EXITS} describes. */
  void exit(ThreadState state, int number, @Nullable Object[] call) {
    RouteSite site = RouteSites.ALL.get(number);
    Object self = call[0];
    Object[] arguments = (Object[]) Objects.requireNonNull(call[1]);
    RouteVisit visit = state.visit();
    if (visit.route() != null
        && !visit.isRefused()
        && site.answersLater(self, arguments, call[3])) {
      Runnable answered = handOvers.defer(state, site.key(self, arguments));
      call[2] = answered == null ? null : site.whenAnswered(arguments, call[3], answered);
    }
    if (self != null && visit.route() != null && site.endsHandler()) {
      long threadBytes = state.bytes(state.counter());
      long bytes =
          Math.max(
              visit.bytes(threadBytes),
              state.part().taskBytes(state.tasks().holder(), threadBytes));
      OpenTelemetry.annotateSpan(self, bytes, visit.waitedNanos(state.waitedNanos()));
      Claim claim = state.tasks().holder().claim();
      if (claim != null) {
        claim.notes().setTraceId(OpenTelemetry.traceId(self));
      }
    }
    if (site.role() == RouteSite.Role.RUNS) {
      boundaries.endRequest(state);
    }
  }
}
