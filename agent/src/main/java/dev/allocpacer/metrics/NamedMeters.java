package dev.allocpacer.metrics;

import static dev.allocpacer.metrics.Readings.Meter.counter;
import static dev.allocpacer.metrics.Readings.Meter.gauge;
import static dev.allocpacer.metrics.Readings.Meter.timer;

import dev.allocpacer.metrics.BoundedSeries.Label;
import dev.allocpacer.metrics.BoundedSeries.Row;
import dev.allocpacer.metrics.BoundedSeries.Totals;
import dev.allocpacer.metrics.Readings.Meter;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The meters whose tags are the application's names: those of allocators and of routes. */
final class NamedMeters {
  private static final String BYTES = "bytes";

  private static final int MOST_LEAK_SOURCES = 20;
  private static final List<String> OTHER_SOURCES = List.of(BoundedSeries.OTHER.name(), "");

  private final Map<List<String>, Long> leakSources =
      new LinkedHashMap<>(Map.of(OTHER_SOURCES, 0L));
  private final BoundedSeries allocators = new BoundedSeries();
  private final BoundedSeries routes = new BoundedSeries();

  void addAllocators(Readings readings, List<Allocator> all) {
    List<Row> rows = new ArrayList<>();
    for (Allocator each : all) {
      Totals totals =
          new Totals(
              each.allocatedBytes(), each.waits(), each.waitedMillis(), each.wouldWaitMillis());
      rows.add(
          new Row(
              Label.of(each.name(), each.kind()),
              totals,
              each.waits() > 0 || each.wouldWaitMillis() > 0));
    }
    Meter allocated = counter("allocator.allocated", BYTES, "Heap allocated by a pool or scope");
    Meter waited = timer("allocator.waits", "Waits of a pool or scope");
    Meter wouldWait =
        counter(
            "allocator.would.wait", "seconds", "Waiting that observe mode spared a pool or scope");
    allocators
        .update(rows)
        .forEach(
            (label, totals) -> {
              String[] tags = {"allocator", label.name(), "kind", label.kind()};
              readings.add(allocated, totals.get(0), tags);
              readings.addTimer(waited, totals.get(2), totals.get(1), tags);
              readings.add(wouldWait, totals.get(3) / 1000, tags);
            });
  }

  void addRoutes(Readings readings, List<Route> all) {
    List<Row> rows = new ArrayList<>();
    for (Route each : all) {
      Totals totals =
          new Totals(
              each.allocatedBytes(),
              each.tasks(),
              each.waitedMillis() / 1000,
              each.shed(),
              each.aborted());
      rows.add(
          new Row(
              labelOf(each),
              totals,
              each.waitedMillis() + each.shed() + each.aborted() + each.leftBehindBytes() > 0));
    }
    List<Meter> counters =
        List.of(
            counter("route.allocated", BYTES, "Heap allocated by a route's tasks"),
            counter("route.tasks", "", "Tasks of a route"),
            counter("route.waited", "seconds", "Waiting of a route's tasks"),
            counter("route.shed", "", "Requests that were refused"),
            counter(
                "route.aborted", "", "Tasks that were ended because they would exhaust the heap"));
    Map<Label, Totals> series = routes.update(rows);
    Map<Label, Long> largest = new HashMap<>();
    Map<Label, Long> held = new HashMap<>();
    Map<Label, Long> leftBehind = new HashMap<>();
    for (Route each : all) {
      Label label = series.containsKey(labelOf(each)) ? labelOf(each) : BoundedSeries.OTHER;
      largest.merge(label, each.largestTaskBytes(), Math::max);
      held.merge(label, each.heldBytes(), Math::max);
      leftBehind.merge(label, each.leftBehindBytes(), Long::sum);
    }
    series.forEach(
        (label, totals) -> {
          String[] tags = {"route", label.name()};
          for (int i = 0; i < counters.size(); i++) {
            readings.add(counters.get(i), totals.get(i), tags);
          }
          readings.add(
              gauge("route.largest.task", BYTES, "The most that one task has allocated"),
              largest.getOrDefault(label, 0L).doubleValue(),
              tags);
          readings.add(
              gauge("route.held", BYTES, "What one heavy task keeps alive at its peak"),
              held.getOrDefault(label, 0L).doubleValue(),
              tags);
          readings.add(
              gauge(
                  "route.left.behind",
                  BYTES,
                  "What the route's ended tasks keep alive, during a leak"),
              leftBehind.getOrDefault(label, 0L).doubleValue(),
              tags);
        });
  }

  /** A source keeps its series when the leak is over, so their number is bounded for good. */
  void addLeak(Readings readings, Snapshot snapshot) {
    leakSources.replaceAll((tags, bytes) -> 0L);
    if (snapshot.diagnosis().cause().equals(Diagnosis.GROWING_LIVE_DATA)) {
      for (Leak.Source source : snapshot.leak().sources()) {
        // The end of a frame has its file and line.
        String site = Objects.toString(source.site(), "");
        site = site.substring(Math.max(0, site.length() - BoundedSeries.LONGEST_NAME));
        List<String> tags = List.of(Label.of(source.name(), "").name(), Label.of(site, "").name());
        boolean fits = leakSources.containsKey(tags) || leakSources.size() <= MOST_LEAK_SOURCES;
        leakSources.merge(fits ? tags : OTHER_SOURCES, source.leftBehindBytes(), Long::sum);
      }
    }
    Meter meter =
        gauge("leak.source", BYTES, "What a route, scope or pool has left behind at a site");
    leakSources.forEach(
        (tags, bytes) ->
            readings.add(meter, bytes.doubleValue(), "source", tags.get(0), "site", tags.get(1)));
  }

  private static Label labelOf(Route route) {
    return route.name().equals(BoundedSeries.OTHER.name())
        ? BoundedSeries.OTHER
        : Label.of(route.name(), "route");
  }
}
