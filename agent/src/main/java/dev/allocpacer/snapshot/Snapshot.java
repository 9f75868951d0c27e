package dev.allocpacer.snapshot;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Everything known about one JVM at one moment. Times named {@code atMillis} count from its start.
 *
 * @param mode {@code pace}, {@code observe} or {@code off}
 * @param collector such as {@code g1} or {@code zgc-generational}
 * @param allocators the 100 heaviest, heaviest first, then {@code (other)} if there are more
 * @param routes likewise
 * @param notes sentences for the reader, such as what this JVM does not expose
 */
public record Snapshot(
    Jvm jvm,
    long atMillis,
    String mode,
    String policy,
    String collector,
    double maxDelayMillis,
    Status status,
    Waits pacing,
    List<Allocator> allocators,
    List<Route> routes,
    LightDelay lightDelay,
    TaskMemory taskMemory,
    DirectMemory directMemory,
    List<Forecast> forecasts,
    List<Episode> episodes,
    List<TimelinePoint> timeline,
    Trouble trouble,
    List<Phase> phases,
    Rewriting rewriting,
    List<String> notes,
    Diagnosis diagnosis) {

  /** Returns the routes in the order in which a reader wants them. */
  public List<Route> routesCulpritFirst() {
    List<Route> sorted = new ArrayList<>(routes);
    sorted.sort(Comparator.comparing(route -> !route.name().equals(diagnosis.culprit())));
    return sorted;
  }

  public Snapshot with(Diagnosis found) {
    return new Snapshot(
        jvm,
        atMillis,
        mode,
        policy,
        collector,
        maxDelayMillis,
        status,
        pacing,
        allocators,
        routes,
        lightDelay,
        taskMemory,
        directMemory,
        forecasts,
        episodes,
        timeline,
        trouble,
        phases,
        rewriting,
        notes,
        found);
  }
}
