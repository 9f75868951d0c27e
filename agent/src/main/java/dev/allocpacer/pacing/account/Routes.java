package dev.allocpacer.pacing.account;

import dev.allocpacer.snapshot.Route;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The bounded set of routes. Those beyond the bound share one account. */
public final class Routes {
  /** An application's patterns are fixed, so only one that makes them up as it runs gets here. */
  static final int CAPACITY = 4096;

  private final Map<String, Map<String, RouteAccount>> byVerb = new ConcurrentHashMap<>();
  private final AtomicInteger count = new AtomicInteger();
  private final RouteAccount other = new RouteAccount(Accounts.OTHER);

  /** Takes one of a few verbs, or an empty one. It allocates only for a new route. */
  public RouteAccount find(String verb, String fullPattern) {
    String pattern = Accounts.shortened(fullPattern);
    Map<String, RouteAccount> patterns = byVerb.get(verb);
    if (patterns == null) {
      byVerb.putIfAbsent(verb, new ConcurrentHashMap<>());
      return find(verb, pattern);
    }
    RouteAccount route = patterns.get(pattern);
    if (route == null && count.get() < CAPACITY) {
      RouteAccount fresh = new RouteAccount(verb.isEmpty() ? pattern : verb + " " + pattern);
      route = patterns.putIfAbsent(pattern, fresh);
      if (route == null) {
        count.incrementAndGet();
        return fresh;
      }
    }
    return route == null ? other : route;
  }

  /** Takes what the tasks in flight have done so far. Returns the heaviest, then all the others. */
  public List<Route> view(List<Route> inFlight) {
    Map<String, Route> named = new HashMap<>();
    named.put(other.name(), other.view());
    for (Map<String, RouteAccount> patterns : byVerb.values()) {
      for (RouteAccount route : patterns.values()) {
        named.merge(route.name(), route.view(), Routes::sum);
      }
    }
    for (Route task : inFlight) {
      named.merge(task.name(), task, Routes::sum);
    }
    Route rest = Objects.requireNonNull(named.remove(other.name()));
    List<Route> rows = new ArrayList<>(named.values());
    rows.sort(
        Comparator.<Route>comparingLong(row -> -row.allocatedBytes()).thenComparing(Route::name));
    while (rows.size() > Accounts.LISTED) {
      rest = sum(rest, rows.remove(rows.size() - 1));
    }
    if (rest.tasks() + rest.shed() > 0) {
      rows.add(rest);
    }
    return rows;
  }

  private static Route sum(Route first, Route second) {
    return new Route(
        first.name(),
        first.tasks() + second.tasks(),
        first.allocatedBytes() + second.allocatedBytes(),
        Math.max(first.largestTaskBytes(), second.largestTaskBytes()),
        Math.max(first.heldBytes(), second.heldBytes()),
        first.waitedMillis() + second.waitedMillis(),
        first.shed() + second.shed(),
        first.aborted() + second.aborted());
  }
}
