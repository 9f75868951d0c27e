package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TaskMemory;

/** Names the one cause that the evidence shows, and {@code unknown} where it shows none. */
public final class Diagnoser {
  /** One task that takes the heap to this share leaves no room for anything else. */
  private static final double RUNAWAY_SHARE = 0.8;

  /** This share is enough for one that the pacer suspected, since queued tasks held the rest. */
  private static final double SUSPECT_SHARE = 0.55;

  /** A task is as good as alone if all together want less than this many times what it holds. */
  private static final double ALONE_FACTOR = 1.5;

  /** Tasks that want this share of the free heap leave none for their own garbage. */
  private static final double CROWD_SHARE = 0.5;

  /** With this share of the allocation, large arrays are what fills the heap. */
  private static final double LARGE_ARRAY_SHARE = 0.5;

  /** Serial and Parallel keep a third of the heap for young data, and the estimates may be low. */
  private static final int HEAP_PER_LIVE_BYTE = 2;

  private static final long HEAP_STEP_BYTES = 64 << 20;

  private Diagnoser() {}

  public static Diagnosis diagnose(Snapshot snapshot) {
    Symptoms symptoms = new Symptoms(snapshot);
    boolean direct = symptoms.directMemoryWasShort();
    // Cleaning direct buffers takes collections, so only an error puts the heap first.
    if (direct && symptoms.heapErrors() == 0 && snapshot.directMemory().outOfMemoryErrors() > 0) {
      return ofDirectMemory(snapshot);
    }
    Diagnosis heap =
        symptoms.heapWasShort()
            ? ofHeap(snapshot, symptoms)
            : new Diagnosis(Diagnosis.NONE, null, null);
    boolean vague =
        heap.cause().equals(Diagnosis.NONE)
            || (heap.cause().equals(Diagnosis.UNKNOWN) && symptoms.heapErrors() == 0);
    return direct && vague ? ofDirectMemory(snapshot) : heap;
  }

  private static Diagnosis ofDirectMemory(Snapshot snapshot) {
    return new Diagnosis(Diagnosis.DIRECT_MEMORY, Culprits.directUser(snapshot), null);
  }

  private static Diagnosis ofHeap(Snapshot snapshot, Symptoms symptoms) {
    long maxBytes = snapshot.jvm().maxHeapBytes();
    TaskMemory tasks = snapshot.taskMemory();
    LiveData live = new LiveData(snapshot);
    boolean ranOut = symptoms.heapErrors() > 0;
    boolean ranAway = ranAway(tasks, maxBytes, symptoms);
    // What a task held passes for other data if a collection comes just as it ends.
    if (live.grew(ranOut) && !(ranAway && live.peakedOnce())) {
      return new Diagnosis(Diagnosis.GROWING_LIVE_DATA, null, null);
    }
    if (live.staysHigh()) {
      return new Diagnosis(Diagnosis.HEAP_TOO_SMALL, null, heapFor(live.peakBytes(), maxBytes));
    }
    if (ranAway) {
      return new Diagnosis(Diagnosis.RUNAWAY_TASK, Culprits.named(tasks.largestOwner()), null);
    }
    long wantedBytes = wantedBytes(tasks);
    if (tasks.tasks() > 1 && wantedBytes >= CROWD_SHARE * (maxBytes - tasks.restBytes())) {
      return new Diagnosis(
          Diagnosis.CONCURRENT_TASKS,
          Culprits.holder(snapshot),
          heapFor(wantedBytes + tasks.restBytes(), maxBytes));
    }
    if (live.keepsWhatIsAllocated()) {
      return new Diagnosis(Diagnosis.GROWING_LIVE_DATA, Culprits.allocator(snapshot), null);
    }
    if (symptoms.largeArrayShare() >= LARGE_ARRAY_SHARE) {
      return new Diagnosis(Diagnosis.LARGE_ARRAYS, Culprits.allocator(snapshot), null);
    }
    // No rate alone makes a heap run out. A file of the first release has no live data.
    return !ranOut && live.settledBytes() > 0
        ? new Diagnosis(Diagnosis.ALLOCATION_RATE, Culprits.allocator(snapshot), null)
        : new Diagnosis(Diagnosis.UNKNOWN, null, null);
  }

  private static boolean ranAway(TaskMemory tasks, long maxBytes, Symptoms symptoms) {
    double share = (double) tasks.largestBytes() / (maxBytes - tasks.restBytes());
    boolean suspected = tasks.runaways() > 0 && symptoms.collectorFellBehind();
    // In a crowd, the others' garbage is put down to the oldest, so only a failure is proof.
    boolean proven =
        symptoms.heapErrors() > 0 || wantedBytes(tasks) < ALONE_FACTOR * tasks.largestBytes();
    return tasks.aborted() > 0 || (proven && share >= (suspected ? SUSPECT_SHARE : RUNAWAY_SHARE));
  }

  /**
   * Returns what the tasks wanted together, as far as a collection has shown one to hold so much.
   */
  public static long wantedBytes(TaskMemory tasks) {
    return Math.min(tasks.wantedBytes(), tasks.tasks() * tasks.largestBytes());
  }

  private static long heapFor(long liveBytes, long maxBytes) {
    long bytes = Math.max(HEAP_PER_LIVE_BYTE * liveBytes, maxBytes + maxBytes / 2);
    return (bytes + HEAP_STEP_BYTES - 1) / HEAP_STEP_BYTES * HEAP_STEP_BYTES;
  }
}
