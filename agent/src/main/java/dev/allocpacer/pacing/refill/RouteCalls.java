package dev.allocpacer.pacing.refill;

import dev.allocpacer.frameworks.OpenTelemetry;
import dev.allocpacer.frameworks.RouteName;
import dev.allocpacer.frameworks.RouteSite;
import dev.allocpacer.frameworks.RouteSites;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.account.Routes;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.task.WorkNames;
import dev.allocpacer.pacing.thread.RouteVisit;
import dev.allocpacer.pacing.thread.ThreadState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes the calls of the frameworks' advice, on an application thread. */
public final class RouteCalls {
  private final ControlState control;
  private final Routes routes;
  private final Refills refills;
  private final Boundaries boundaries;
  private final Announcements announcements;
  private final Shedding shedding;

  public RouteCalls(
      ControlState control,
      Routes routes,
      Refills refills,
      Boundaries boundaries,
      Announcements announcements,
      Shedding shedding) {
    this.control = control;
    this.routes = routes;
    this.refills = refills;
    this.boundaries = boundaries;
    this.announcements = announcements;
    this.shedding = shedding;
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
    }
    RouteName name = site.route(self, arguments);
    if (name == null || !visit.takesName(name.isExact()) || !name(state, name)) {
      return;
    }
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
    }
  }

  /** Returns false if the thread has no task to name. */
  private boolean name(ThreadState state, RouteName name) {
    Task named = state.tasks().requestOrJob();
    if (named == null) {
      return false;
    }
    if (control.armed() && !control.rules().settings().limits().isEmpty()) {
      // A route's limit is charged neither for earlier tasks nor from their credit.
      refills.close(state);
    }
    RouteAccount route = routes.find(name.verb(), name.pattern());
    state.visit().setRefused(false);
    state.visit().begin(route, name.isExact(), named, named.startBytes(), state.waitedNanos());
    announcements.rename(state.tasks().current(), WorkNames.kindOfRoute(route.name(), name.path()));
    return true;
  }

  void exit(ThreadState state, int number, @Nullable Object self) {
    RouteSite site = RouteSites.ALL.get(number);
    RouteVisit visit = state.visit();

    if (self != null && visit.route() != null && site.endsHandler()) {
      OpenTelemetry.annotateSpan(
          self, visit.bytes(state.bytes(state.counter())), visit.waitedNanos(state.waitedNanos()));
    }
    if (site.role() == RouteSite.Role.RUNS) {
      boundaries.endRequest(state);
    }
  }
}
