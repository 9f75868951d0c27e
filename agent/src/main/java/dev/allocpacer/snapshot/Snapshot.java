package dev.allocpacer.snapshot;

import java.util.List;

/**
 * Everything known about one JVM at one moment. Times named {@code atMillis} count from its start.
 *
 * @param mode {@code pace}, {@code observe} or {@code off}
 * @param collector such as {@code g1} or {@code zgc-generational}
 * @param allocators the 100 heaviest, heaviest first, then {@code (other)} if there are more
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
    DirectMemory directMemory,
    List<Forecast> forecasts,
    List<Episode> episodes,
    List<TimelinePoint> timeline,
    Trouble trouble,
    List<Phase> phases,
    Rewriting rewriting,
    List<String> notes) {}
