package dev.allocpacer.report;

import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Snapshot;

/** The one thing to do about a diagnosis, without a full stop. Nothing is escaped. */
final class NextStep {
  private NextStep() {}

  static String of(Snapshot snapshot) {
    return switch (snapshot.diagnosis().cause()) {
      case Diagnosis.CONCURRENT_TASKS ->
          "to run them all at once, "
              + raiseHeap(snapshot)
              + (snapshot.diagnosis().site() == null ? "" : "; or hold less" + place(snapshot));
      case Diagnosis.HEAP_TOO_SMALL -> raiseHeap(snapshot);
      case Diagnosis.RUNAWAY_TASK ->
          "bound what that task loads" + place(snapshot) + "; the option abort can end such a task";
      case Diagnosis.GROWING_LIVE_DATA ->
          snapshot.diagnosis().site() == null
              ? "take a heap dump, and look for a leak or for a queue or cache without a bound"
              : "find what keeps the objects that are allocated at "
                  + snapshot.diagnosis().site()
                  + ", and bound it";
      case Diagnosis.NATIVE_MEMORY ->
          "look for compressed streams or other native resources that are not closed; -XX:NativeMemoryTracking=summary shows the JVM's own part";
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
    // Tasks that ran out of memory may have needed more than they were seen to hold.
    boolean lowerBound = new Symptoms(snapshot).heapErrors() > 0;
    return "raise the heap to "
        + (lowerBound ? "at least " : "")
        + "-Xmx"
        + (bytes >> 20)
        + "m"
        + (fits ? "" : ", and the container's limit with it");
  }

  private static String place(Snapshot snapshot) {
    String site = snapshot.diagnosis().site();
    return site == null ? "" : ", at " + site;
  }
}
