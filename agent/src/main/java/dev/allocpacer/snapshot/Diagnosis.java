package dev.allocpacer.snapshot;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why the JVM was short of memory, judged from all that the agent has seen.
 *
 * @param cause one of {@link #CAUSES}
 * @param culprit a route, scope or pool; untrusted text
 * @param suggestedMaxHeapBytes null unless a larger heap is the cure
 * @param site the application's own frame that allocates most of what matters
 * @param helped {@code yes}, {@code no} or {@code unknown}; null if nobody waited
 */
public record Diagnosis(
    String cause,
    @MayBeMissing @Nullable String culprit,
    @Nullable Long suggestedMaxHeapBytes,
    @MayBeMissing @Nullable String site,
    @MayBeMissing @Nullable String helped) {
  public static final String NONE = "none";
  public static final String ALLOCATION_RATE = "allocation-rate";
  public static final String CONCURRENT_TASKS = "concurrent-tasks";
  public static final String RUNAWAY_TASK = "runaway-task";
  public static final String GROWING_LIVE_DATA = "growing-live-data";
  public static final String LARGE_ARRAYS = "large-arrays";
  public static final String HEAP_TOO_SMALL = "heap-too-small";
  public static final String DIRECT_MEMORY = "direct-memory";
  public static final String NATIVE_MEMORY = "native-memory";
  public static final String UNKNOWN = "unknown";

  public static final String YES = "yes";
  public static final String NO = "no";

  public static final List<String> CAUSES =
      List.of(
          NONE,
          ALLOCATION_RATE,
          CONCURRENT_TASKS,
          RUNAWAY_TASK,
          GROWING_LIVE_DATA,
          LARGE_ARRAYS,
          HEAP_TOO_SMALL,
          DIRECT_MEMORY,
          NATIVE_MEMORY,
          UNKNOWN);

  /** Stands in a snapshot that has yet to be judged. */
  public static final Diagnosis PENDING = new Diagnosis(UNKNOWN, null, null, null, null);
}
