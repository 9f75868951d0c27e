package dev.allocpacer.report;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Snapshot;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The one thing to do about a diagnosis, without a full stop. Nothing is escaped. */
final class NextStep {
  private NextStep() {}

  static String of(Snapshot snapshot) {
    return switch (snapshot.diagnosis().cause()) {
      case Diagnosis.CONCURRENT_TASKS -> "to run them all at once, " + raiseHeap(snapshot);
      case Diagnosis.HEAP_TOO_SMALL -> raiseHeap(snapshot);
      case Diagnosis.RUNAWAY_TASK ->
          "bound what that task loads" + place(snapshot) + "; the option abort can end such a task";
      case Diagnosis.GROWING_LIVE_DATA ->
          "take a heap dump, and look for a leak or for a queue or cache without a bound";
      case Diagnosis.LARGE_ARRAYS ->
          "reuse the arrays, or work in smaller pieces" + place(snapshot);
      case Diagnosis.ALLOCATION_RATE -> "allocate less" + place(snapshot);
      case Diagnosis.DIRECT_MEMORY -> "reuse direct buffers, or raise -XX:MaxDirectMemorySize";
      default ->
          "run with -Xlog:gc* and -XX:+HeapDumpOnOutOfMemoryError, to see more the next time";
    };
  }

  private static String raiseHeap(Snapshot snapshot) {
    Long bytes = snapshot.diagnosis().suggestedMaxHeapBytes();
    if (bytes == null) {
      return "raise -Xmx";
    }
    Long limitBytes = snapshot.jvm().memoryLimitBytes();
    boolean fits = limitBytes == null || bytes + snapshot.directMemory().peakBytes() < limitBytes;
    return "raise the heap to -Xmx"
        + (bytes >> 20)
        + "m"
        + (fits ? "" : ", and the container's limit with it");
  }

  /** Names the culprit's busiest frame, if it is a pool or scope whose sites were sampled. */
  private static String place(Snapshot snapshot) {
    return snapshot.allocators().stream()
        .filter(allocator -> allocator.name().equals(snapshot.diagnosis().culprit()))
        .findFirst()
        .flatMap(NextStep::busiestFrame)
        .map(
            top ->
                ", at " + top.getKey() + " (" + Units.percent(top.getValue()) + " of its samples)")
        .orElse("");
  }

  private static Optional<Map.Entry<String, Double>> busiestFrame(Allocator allocator) {
    Map<String, Double> shareByFrame = new LinkedHashMap<>();
    allocator.sites().stream()
        .filter(site -> !site.frames().isEmpty())
        .forEach(site -> shareByFrame.merge(ownFrame(site), site.share(), Double::sum));
    return shareByFrame.entrySet().stream().max(Map.Entry.comparingByValue());
  }

  /** Returns the innermost frame outside the JDK, which is the one that the reader can change. */
  private static String ownFrame(Allocator.Site site) {
    return site.frames().stream()
        .filter(frame -> !frame.matches("(?s)(java|javax|jdk|sun)\\..*"))
        .findFirst()
        .orElse(site.frames().get(0));
  }
}
