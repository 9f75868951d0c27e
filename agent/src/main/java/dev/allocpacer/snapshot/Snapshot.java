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
 * @param largestTasks the ten that held most, the largest first
 * @param notes sentences for the reader, such as what this JVM does not expose
 */
public record Snapshot(
    Jvm jvm,
    long atMillis,
    String mode,
    String policy,
    String collector,
    double maxDelayMillis,
    Diagnosis diagnosis,
    Status status,
    Waits pacing,
    List<Allocator> allocators,
    @MayBeMissing List<Route> routes,
    @MayBeMissing List<LargeTask> largestTasks,
    @MayBeMissing Leak leak,
    @MayBeMissing LightDelay lightDelay,
    @MayBeMissing TaskMemory taskMemory,
    DirectMemory directMemory,
    @MayBeMissing NativeMemory nativeMemory,
    List<Forecast> forecasts,
    List<Episode> episodes,
    List<TimelinePoint> timeline,
    Trouble trouble,
    List<Phase> phases,
    Rewriting rewriting,
    List<String> notes) {
  /** Returns the routes in the order in which a reader wants them. */
  public List<Route> routesCulpritFirst() {
    List<Route> sorted = new ArrayList<>(routes);
    sorted.sort(Comparator.comparing(route -> !route.name().equals(diagnosis.culprit())));
    return sorted;
  }

  /** Returns a copy with a later time and counts, and a note that says so. */
  public Snapshot later(long laterMillis, Trouble counts, String note) {
    List<String> allNotes = new ArrayList<>(notes);
    allNotes.add(note);
    return new Snapshot(
        jvm,
        laterMillis,
        mode,
        policy,
        collector,
        maxDelayMillis,
        diagnosis,
        status,
        pacing,
        allocators,
        routes,
        largestTasks,
        leak,
        lightDelay,
        taskMemory,
        directMemory,
        nativeMemory,
        forecasts,
        episodes,
        timeline,
        counts,
        phases,
        rewriting,
        List.copyOf(allNotes));
  }

  /** Adds a diagnosis. If that is a leak, each route gets what it has left behind. */
  public Snapshot with(Diagnosis found) {
    List<Route> judged = new ArrayList<>();
    for (Route route : routes) {
      long leftBehindBytes = 0;
      for (Leak.Source source : leak.sources()) {
        leftBehindBytes += source.name().equals(route.name()) ? source.leftBehindBytes() : 0;
      }
      boolean leaks = found.cause().equals(Diagnosis.GROWING_LIVE_DATA);
      judged.add(route.leavingBehind(leaks ? leftBehindBytes : 0));
    }
    return new Snapshot(
        jvm,
        atMillis,
        mode,
        policy,
        collector,
        maxDelayMillis,
        found,
        status,
        pacing,
        allocators,
        List.copyOf(judged),
        largestTasks,
        leak,
        lightDelay,
        taskMemory,
        directMemory,
        nativeMemory,
        forecasts,
        episodes,
        timeline,
        trouble,
        phases,
        rewriting,
        notes);
  }
}
