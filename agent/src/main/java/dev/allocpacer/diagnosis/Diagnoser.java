package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TaskMemory;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** Level data needs room beside it for garbage, or the collector never rests. */
  private static final double HEAP_PER_LEVEL_BYTE = 1.75;

  /** Tasks need less, since they do not all peak at once and their estimates include garbage. */
  private static final double HEAP_PER_TASK_BYTE = 1.4;

  private static final double MIN_HEAP_FACTOR = 1.25;
  private static final long HEAP_STEP_BYTES = 64 << 20;

  private final Snapshot snapshot;
  private final Symptoms symptoms;

  private Diagnoser(Snapshot snapshot) {
    this.snapshot = snapshot;
    symptoms = new Symptoms(snapshot);
  }

  public static Diagnosis diagnose(Snapshot snapshot) {
    return new Diagnoser(snapshot).ofAllMemory();
  }

  private Diagnosis ofAllMemory() {
    boolean direct = symptoms.directMemoryWasShort();
    boolean heapRanOut = symptoms.heapErrors() > 0;
    // Cleaning direct buffers takes collections, so only an error puts the heap first.
    if (direct && !heapRanOut && snapshot.directMemory().outOfMemoryErrors() > 0) {
      return ofDirectMemory();
    }
    if (snapshot.leak().growing()) {
      return ofLeak();
    }
    Diagnosis heap = symptoms.heapWasShort() ? ofHeap() : found(Diagnosis.NONE, null, null);
    boolean vague =
        heap.cause().equals(Diagnosis.NONE)
            || (heap.cause().equals(Diagnosis.UNKNOWN) && !heapRanOut);
    if (vague && direct) {
      return ofDirectMemory();
    }
    // A process at its limit is about to be killed, whatever the heap has been through.
    boolean urgent = vague || (!heapRanOut && Symptoms.isNearItsLimit(snapshot.jvm()));
    return urgent && symptoms.nativeMemoryGrew()
        ? found(Diagnosis.NATIVE_MEMORY, null, null)
        : heap;
  }

  private Diagnosis ofDirectMemory() {
    return new Diagnosis(
        Diagnosis.DIRECT_MEMORY, Culprits.directUser(snapshot), null, null, helped());
  }

  private Diagnosis ofLeak() {
    List<Leak.Source> sources = snapshot.leak().sources();
    String culprit = Culprits.leaker(snapshot);
    String site = sources.isEmpty() ? Culprits.site(snapshot, culprit) : sources.get(0).site();
    return new Diagnosis(Diagnosis.GROWING_LIVE_DATA, culprit, null, site, helped());
  }

  private Diagnosis ofHeap() {
    TaskMemory tasks = snapshot.taskMemory();
    LiveData live = new LiveData(snapshot);
    Crowd crowd = new Crowd(snapshot);
    boolean ranOut = symptoms.heapErrors() > 0;
    boolean ranAway = ranAway(tasks);
    if (!ranOut && symptoms.showsBacklog() && crowd.shareOfRoom() < CROWD_SHARE) {
      return found(Diagnosis.GROWING_LIVE_DATA, Culprits.producer(snapshot), null);
    }
    boolean doubtful = !ranOut && live.mayBeGarbage();
    // A leak stops rising when the heap is full, and then looks level.
    boolean hitCeiling = live.isCrowdedBy(snapshot.leak().liveBytes()) && live.reachedCeiling();
    // What the tasks of a large crowd hold is easily taken for other data.
    boolean largeCrowd =
        crowd.couldNotFit() && 2 * crowd.wantedBytes() >= snapshot.jvm().maxHeapBytes();
    boolean grew = hitCeiling || (live.grew(ranOut) && !(largeCrowd && live.endedWellBelowPeak()));
    // What a task held passes for other data if a collection comes just as it ends.
    if (grew && !doubtful && !(ranAway && live.peakedOnce())) {
      return ofLeak();
    }
    if (live.staysHigh()) {
      return doubtful
          ? found(Diagnosis.UNKNOWN, null, null)
          : found(Diagnosis.HEAP_TOO_SMALL, null, heapFor(HEAP_PER_LEVEL_BYTE * live.peakBytes()));
    }
    if (ranAway) {
      return found(Diagnosis.RUNAWAY_TASK, Culprits.named(tasks.largestOwner()), null);
    }
    if (crowd.shareOfRoom() >= CROWD_SHARE) {
      long heapBytes = heapFor(HEAP_PER_TASK_BYTE * (crowd.wantedBytes() + tasks.restBytes()));
      return found(Diagnosis.CONCURRENT_TASKS, Culprits.holder(snapshot), heapBytes);
    }
    if (live.keepsWhatIsAllocated()) {
      return snapshot.leak().sources().isEmpty()
          ? found(
              Diagnosis.GROWING_LIVE_DATA,
              Culprits.soleAllocator(snapshot, live.peakBytes() / 4),
              null)
          : ofLeak();
    }
    if (symptoms.largeArrayShare() >= LARGE_ARRAY_SHARE) {
      return found(Diagnosis.LARGE_ARRAYS, Culprits.allocator(snapshot), null);
    }
    // No rate alone makes a heap run out. A file of the first release has no live data.
    return !ranOut && live.settledBytes() > 0
        ? found(Diagnosis.ALLOCATION_RATE, Culprits.allocator(snapshot), null)
        : found(Diagnosis.UNKNOWN, null, null);
  }

  private Diagnosis found(String cause, @Nullable String culprit, @Nullable Long heapBytes) {
    return new Diagnosis(cause, culprit, heapBytes, Culprits.site(snapshot, culprit), helped());
  }

  private @Nullable String helped() {
    return new Effect(snapshot).verdict();
  }

  private boolean ranAway(TaskMemory tasks) {
    double share =
        (double) tasks.largestBytes() / (snapshot.jvm().maxHeapBytes() - tasks.restBytes());
    boolean suspected = tasks.runaways() > 0 && symptoms.collectorFellBehind();
    // In a crowd, the others' garbage is put down to the oldest, so only a failure is proof.
    boolean proven =
        symptoms.heapErrors() > 0
            || tasks.tasks() <= 1
            || tasks.wantedBytes() < ALONE_FACTOR * tasks.largestBytes();
    return tasks.aborted() > 0 || (proven && share >= (suspected ? SUSPECT_SHARE : RUNAWAY_SHARE));
  }

  private long heapFor(double neededBytes) {
    double bytes = Math.max(neededBytes, MIN_HEAP_FACTOR * snapshot.jvm().maxHeapBytes());
    return (long) Math.ceil(bytes / HEAP_STEP_BYTES) * HEAP_STEP_BYTES;
  }
}
