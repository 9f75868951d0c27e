package dev.allocpacer.report;

import dev.allocpacer.diagnosis.Crowd;
import dev.allocpacer.diagnosis.Effect;
import dev.allocpacer.diagnosis.LiveData;
import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TaskMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The diagnosis in words: what happened, why, who, and whether pacing helped. Nothing is escaped.
 */
public final class Findings {
  /** From this share of the allocation on, large arrays are worth a mention. */
  private static final double NOTABLE_ARRAY_SHARE = 0.2;

  private final Snapshot snapshot;
  private final Diagnosis diagnosis;
  private final Symptoms symptoms;
  private final LiveData live;

  public Findings(Snapshot snapshot) {
    this.snapshot = snapshot;
    diagnosis = snapshot.diagnosis();
    symptoms = new Symptoms(snapshot);
    live = new LiveData(snapshot);
  }

  /** Returns the cause in a few words. */
  String title() {
    return switch (diagnosis.cause()) {
      case Diagnosis.NONE -> "No shortage of memory";
      case Diagnosis.ALLOCATION_RATE -> "Allocation outran the collector";
      case Diagnosis.CONCURRENT_TASKS -> "Too many heavy tasks at once";
      case Diagnosis.RUNAWAY_TASK -> "One task took the heap";
      case Diagnosis.GROWING_LIVE_DATA -> "Live data kept growing";
      case Diagnosis.LARGE_ARRAYS -> "Large arrays filled the heap";
      case Diagnosis.HEAP_TOO_SMALL -> "The heap is too small for its live data";
      case Diagnosis.DIRECT_MEMORY -> "Direct memory ran short";
      case Diagnosis.NATIVE_MEMORY -> "Native memory kept growing";
      default -> "Memory ran short, for an unknown cause";
    };
  }

  /** Returns the lines that apply, without their full stops. */
  List<Summary.Line> lines() {
    List<Summary.Line> lines = new ArrayList<>();
    lines.add(new Summary.Line("What happened", whatHappened()));
    if (!diagnosis.cause().equals(Diagnosis.NONE)) {
      lines.add(new Summary.Line("Why", why() + " (" + diagnosis.cause() + ")"));
      lines.add(new Summary.Line("Who", who()));
      lines.add(new Summary.Line("Did pacing help", effect()));
      lines.add(new Summary.Line("Next step", NextStep.of(snapshot)));
    }
    lines.add(new Summary.Line("Warning", memoryLimitWarning().orElse("")));
    lines.removeIf(line -> line.text().isEmpty());
    return lines;
  }

  private String whatHappened() {
    List<String> seen = new ArrayList<>();
    if (symptoms.heapErrors() > 0) {
      seen.add(
          "the heap ran out, with " + Units.counted(symptoms.heapErrors(), "OutOfMemoryError"));
    }
    DirectMemory direct = snapshot.directMemory();
    if (direct.outOfMemoryErrors() > 0) {
      seen.add(
          "direct memory ran out, with "
              + Units.counted(direct.outOfMemoryErrors(), "OutOfMemoryError"));
    } else if (symptoms.directMemoryWasShort()) {
      seen.add("direct memory reached " + outOf(direct.peakBytes(), direct.maxBytes()));
    }
    if (symptoms.collectorFellBehind()) {
      seen.add(
          "the collector fell behind"
              + (symptoms.setbacks() == 0 ? ", and held light work up" : ", with " + setbacks()));
    } else if (symptoms.fullMillis() > 0) {
      seen.add("the heap stayed full for " + Units.millis(symptoms.fullMillis()));
    } else if (symptoms.heapWasShort() && symptoms.heapErrors() == 0) {
      seen.add("the heap was about to run short");
    }
    if (snapshot.leak().growing()) {
      seen.add("live data keeps growing" + LogLines.untilFull(snapshot.leak()));
    }
    if (symptoms.nativeMemoryGrew()) {
      seen.add(LogLines.resident(snapshot.jvm()));
    }
    if (symptoms.heapWasShort() && live.staysHigh()) {
      seen.add("the heap stayed at least " + shareOfHeap(live.settledBytes()) + " full");
    }
    if (symptoms.heapWasShort() && symptoms.largeArrayShare() >= NOTABLE_ARRAY_SHARE) {
      seen.add(
          Units.percent(symptoms.largeArrayShare())
              + " of the allocation was in "
              + (snapshot.collector().equals("g1") ? "humongous" : "large")
              + " arrays");
    }
    if (!seen.isEmpty() && symptoms.requestedFullCollections() > 0) {
      seen.add(
          "System.gc() or the like caused "
              + Units.counted(symptoms.requestedFullCollections(), "full collection"));
    }
    addRefusals(seen);
    return seen.isEmpty() ? "no shortage of memory" : String.join("; ", seen);
  }

  private void addRefusals(List<String> seen) {
    String verb = snapshot.mode().equals("observe") ? "the agent would have " : "the agent ";
    long shed = snapshot.routes().stream().mapToLong(Route::shed).sum();
    long aborted = snapshot.taskMemory().aborted();
    if (shed > 0) {
      seen.add(verb + "shed " + Units.counted(shed, "request"));
    }
    if (aborted > 0) {
      seen.add(verb + "aborted " + Units.counted(aborted, "task"));
    }
  }

  private String setbacks() {
    return new Summary(snapshot)
        .troubleCounts().stream()
            .filter(count -> count.count() > 0)
            .map(count -> Units.counted(count.count(), count.noun()))
            .collect(Collectors.joining(" and "));
  }

  private String why() {
    TaskMemory tasks = snapshot.taskMemory();
    long maxBytes = snapshot.jvm().maxHeapBytes();
    return switch (diagnosis.cause()) {
      case Diagnosis.CONCURRENT_TASKS ->
          Units.format(
              "%d tasks at once needed about %s beside %s of other data, in a heap of %s",
              tasks.tasks(),
              Units.bytes(new Crowd(snapshot).wantedBytes()),
              Units.bytes(tasks.restBytes()),
              Units.bytes(maxBytes));
      case Diagnosis.RUNAWAY_TASK ->
          "one task alone needed at least " + outOf(tasks.largestBytes(), maxBytes);
      case Diagnosis.GROWING_LIVE_DATA -> growth();
      case Diagnosis.NATIVE_MEMORY ->
          "memory outside the heap and direct buffers grew by about "
              + Units.bytes(snapshot.nativeMemory().grownBytes());
      case Diagnosis.HEAP_TOO_SMALL ->
          "live data is level, but takes " + outOf(live.settledBytes(), maxBytes);
      case Diagnosis.LARGE_ARRAYS ->
          "large arrays were allocated faster than the collector could free them";
      case Diagnosis.ALLOCATION_RATE ->
          Units.format(
              "garbage was made faster than the collector could free it; at most %s stayed live",
              outOf(live.settledBytes(), maxBytes));
      case Diagnosis.DIRECT_MEMORY ->
          "direct buffers are freed only when a collection finds them dead, and they piled up";
      default -> "the evidence shows no single cause";
    };
  }

  private String growth() {
    Leak leak = snapshot.leak();
    long liveBytes =
        leak.growing() ? leak.liveBytes() : Math.max(leak.liveBytes(), live.peakBytes());
    String grew =
        "live data that no task held grew to " + outOf(liveBytes, snapshot.jvm().maxHeapBytes());
    return leak.grownBytes() == 0
        ? grew
        : grew
            + ", by "
            + Units.growth(leak.bytesPerSecond())
            + " since "
            + Wording.clock(snapshot, leak.sinceMillis());
  }

  private String who() {
    String culprit = diagnosis.culprit();
    if (culprit == null) {
      return "";
    }
    return culprit
        + switch (diagnosis.cause()) {
          case Diagnosis.CONCURRENT_TASKS -> heldByOne();
          case Diagnosis.GROWING_LIVE_DATA -> leftBehind();
          case Diagnosis.RUNAWAY_TASK -> "";
          case Diagnosis.DIRECT_MEMORY -> ", which allocated the most direct memory";
          default -> ", the heaviest allocator meanwhile";
        };
  }

  private String heldByOne() {
    Crowd crowd = new Crowd(snapshot);
    String tasks = crowd.areAlike() ? "tasks" : "heaviest tasks";
    return ", whose " + tasks + " hold about " + Units.bytes(crowd.eachBytes()) + " each";
  }

  private String leftBehind() {
    List<Leak.Source> sources = snapshot.leak().sources();
    if (sources.isEmpty()) {
      return ", the heaviest allocator meanwhile";
    }
    StringBuilder text = new StringBuilder(", which has left about ");
    text.append(Units.bytes(sources.get(0).leftBehindBytes())).append(" behind");
    for (Leak.Source other : sources.subList(1, sources.size())) {
      text.append("; ").append(other.name()).append(" has left ");
      text.append(Units.bytes(other.leftBehindBytes()));
    }
    return text.toString();
  }

  private String effect() {
    Effect effect = new Effect(snapshot);
    String verdict = diagnosis.helped() != null ? diagnosis.helped() : effect.verdict();
    List<String> parts = new ArrayList<>();
    if (verdict == null) {
      parts.add("nobody waited");
    } else {
      parts.add(verdict);
      parts.add(effect.reason());
    }
    LightDelay.Delays paced = snapshot.lightDelay().paced();
    LightDelay.Delays unpaced = snapshot.lightDelay().unpaced();
    List<String> delays = new ArrayList<>();
    if (verdict != null && Effect.isMeasured(paced)) {
      delays.add(Units.millis(paced.p99Millis()) + " with waits");
    }
    if (Effect.isMeasured(unpaced)) {
      delays.add(
          Units.millis(unpaced.p99Millis()) + (delays.isEmpty() ? " without waits" : " without"));
    }
    if (!delays.isEmpty()) {
      parts.add("light work's p99 delay was " + String.join(", and ", delays));
    }
    return String.join("; ", parts);
  }

  /** Returns a sentence if the heap and direct memory together can exceed the container's limit. */
  public Optional<String> memoryLimitWarning() {
    Long limitBytes = snapshot.jvm().memoryLimitBytes();
    long heapBytes = snapshot.jvm().maxHeapBytes();
    DirectMemory direct = snapshot.directMemory();
    // Unless it is set, its limit is the heap's, which says nothing of what the application needs.
    long directBytes = direct.maxBytes() == heapBytes ? direct.peakBytes() : direct.maxBytes();
    if (limitBytes == null || heapBytes <= limitBytes - directBytes) {
      return Optional.empty();
    }
    return Optional.of(
        Units.format(
            "the heap (%s) and direct memory (%s) together exceed the limit of the container or machine (%s), so the kernel may kill the JVM",
            Units.bytes(heapBytes), Units.bytes(directBytes), Units.bytes(limitBytes)));
  }

  private String shareOfHeap(long bytes) {
    return Units.percent((double) bytes / snapshot.jvm().maxHeapBytes());
  }

  private static String outOf(long bytes, long maxBytes) {
    return Units.bytes(bytes) + " of " + Units.bytes(maxBytes);
  }
}
