package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.NativeMemory;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TimelinePoint;
import dev.allocpacer.snapshot.Trouble;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a snapshot shows of a shortage of memory. The agent's own waits are no such evidence. */
public final class Symptoms {
  /** Threads, compilers and the allocator's own overhead grow by less than this after the start. */
  private static final long MIN_NATIVE_GROWTH_BYTES = 256 << 20;

  /** The collector's own tables take less than this share of the heap. */
  private static final double MIN_NATIVE_GROWTH_SHARE = 0.25;

  /** From this share of its limit on, a process is in danger of being killed. */
  private static final double NEAR_LIMIT_SHARE = 0.8;

  /** Buffers that reach this share of their limit are about to be refused. */
  private static final double DIRECT_FULL_SHARE = 0.75;

  /** Serial and Parallel have no other old collection, so only this many in a row are a symptom. */
  private static final int SPIRAL_COLLECTIONS = 3;

  /** The least share of the time that such a row spends in pauses. */
  private static final double SPIRAL_PAUSE_SHARE = 0.5;

  /** Setbacks within this time are one event, which can happen to a healthy JVM. */
  private static final long ONE_EVENT_MILLIS = 1000;

  /** Circuit breakers and health checks commonly trip at this share of the heap. */
  private static final double FULL_SHARE = 0.95;

  /** A collector that is merely late has acted well within this time. */
  private static final long NOTABLE_FULL_MILLIS = 2000;

  /** Ordinary pauses and a busy processor seldom hold light work up for this long. */
  private static final double NOTABLE_DELAY_MILLIS = 150;

  private final Snapshot snapshot;

  public Symptoms(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  boolean showsBacklog() {
    return hadEpisode(Episode.BACKLOG);
  }

  public long heapErrors() {
    return orZero(snapshot.trouble().outOfMemoryErrors());
  }

  /** Returns stalled cycles, degenerated and full collections, and evacuation failures. */
  public long setbacks() {
    Trouble trouble = snapshot.trouble();
    return orZero(trouble.stalledCycles())
        + orZero(trouble.degenerated())
        + orZero(trouble.full())
        + orZero(trouble.evacuationFailures());
  }

  /** One event counts only if light work felt it. */
  public boolean collectorFellBehind() {
    if (setbacks() > 0 && heapErrors() > 0) {
      return true;
    } else if (collectsOnlyWhenFull()) {
      return setbacks() > 0 && hasSpiralFrom(1, SPIRAL_PAUSE_SHARE);
    }
    LightDelay.Delays unpaced = snapshot.lightDelay().unpaced();

    boolean heldUp = Effect.isMeasured(unpaced) && unpaced.p99Millis() >= NOTABLE_DELAY_MILLIS;
    // ZGC does not report every stall, and G1 pauses for long before it fails.
    return (setbacks() > 1 && !wereOneEvent())
        || (heldUp && setbacks() > 0)
        || hadEpisode(Episode.REPEATED_STALLS);
  }

  private boolean hadEpisode(String reason) {
    for (Episode episode : snapshot.episodes()) {
      if (episode.reason().equals(reason)) {
        return true;
      }
    }
    return false;
  }

  /** Setbacks from before an attach are not in the timeline. */
  private boolean wereOneEvent() {
    long firstMillis = Long.MAX_VALUE;
    long lastMillis = 0;
    long seen = 0;
    for (TimelinePoint point : snapshot.timeline()) {
      if (point.troubles() > 0) {
        firstMillis = Math.min(firstMillis, point.atMillis());
        lastMillis = point.atMillis();
        seen += point.troubles();
      }
    }
    return 2 * seen >= setbacks() && lastMillis - firstMillis < ONE_EVENT_MILLIS;
  }

  private boolean collectsOnlyWhenFull() {
    return snapshot.collector().equals("serial") || snapshot.collector().equals("parallel");
  }

  /** Returns the longest time for which the heap stayed full without a break, if notable. */
  public long fullMillis() {
    List<TimelinePoint> points = snapshot.timeline();
    double fullBytes = FULL_SHARE * snapshot.jvm().maxHeapBytes();
    long longest = 0;
    long millis = 0;
    for (int i = 1; i < points.size(); i++) {
      TimelinePoint before = points.get(i - 1);
      TimelinePoint point = points.get(i);
      boolean full = Math.min(before.usedBytes(), point.usedBytes()) >= fullBytes;
      // Only the peaks are known, but so little allocation cannot have refilled an emptied heap.
      boolean left = allocatedBytes(points, i) < (1 - FULL_SHARE) * snapshot.jvm().maxHeapBytes();
      millis = full && left ? millis + point.atMillis() - before.atMillis() : 0;
      longest = Math.max(longest, millis);
    }
    return longest < NOTABLE_FULL_MILLIS || collectsOnlyWhenFull() ? 0 : longest;
  }

  /** Tells whether setbacks came in a row with long pauses, from the interval of this index on. */
  boolean hasSpiralFrom(int index, double pauseShare) {
    List<TimelinePoint> points = snapshot.timeline();
    for (int first = Math.max(1, index); first < points.size(); first++) {
      long full = 0;
      long pausedMillis = 0;
      for (int last = first; last < points.size() && full < SPIRAL_COLLECTIONS; last++) {
        full += points.get(last).troubles();
        pausedMillis += points.get(last).pausedMillis();
        long millis = points.get(last).atMillis() - points.get(first - 1).atMillis();
        if (full >= SPIRAL_COLLECTIONS && pausedMillis >= pauseShare * millis) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean heapWasShort() {
    return heapErrors() > 0
        || collectorFellBehind()
        || fullMillis() > 0
        || showsBacklog()
        || snapshot.taskMemory().aborted() > 0
        || new Crowd(snapshot).couldNotFit();
  }

  /** Buffers that collections had to free near their limit count, since the JDK would have too. */
  public boolean directMemoryWasShort() {
    DirectMemory direct = snapshot.directMemory();
    return direct.outOfMemoryErrors() > 0
        || direct.peakBytes() >= direct.maxBytes()
        || (direct.cleanings() > 0 && direct.peakBytes() >= DIRECT_FULL_SHARE * direct.maxBytes());
  }

  /** Tells whether native memory has grown by much, and still grows or endangers the process. */
  public boolean nativeMemoryGrew() {
    NativeMemory memory = snapshot.nativeMemory();
    return isNotable(memory, snapshot.jvm().maxHeapBytes())
        && (memory.growing() || isNearItsLimit(snapshot.jvm()));
  }

  /** Tells whether it has grown by more than a JVM's own needs explain. */
  public static boolean isNotable(NativeMemory memory, long maxHeapBytes) {
    return memory.grownBytes() >= MIN_NATIVE_GROWTH_BYTES
        && memory.grownBytes() >= MIN_NATIVE_GROWTH_SHARE * maxHeapBytes;
  }

  public static boolean isNearItsLimit(Jvm jvm) {
    Long residentBytes = jvm.residentBytes();
    Long limitBytes = jvm.memoryLimitBytes();
    return residentBytes != null
        && limitBytes != null
        && residentBytes >= NEAR_LIMIT_SHARE * limitBytes;
  }

  /** Returns the share of large arrays in what was allocated while the sites could tell. */
  public double largeArrayShare() {
    List<TimelinePoint> points = snapshot.timeline();
    // A heap can be left full with no wait and no setback.
    boolean anyStrained = false;
    for (TimelinePoint point : points) {
      anyStrained |= isStrained(point);
    }
    double large = 0;
    double all = 0;
    for (int i = 1; i < points.size(); i++) {
      TimelinePoint point = points.get(i);
      boolean counted = point.waitedMillis() > 0 || point.largeArrayBytes() > 0;
      if (!anyStrained || (isStrained(point) && counted)) {
        large += point.largeArrayBytes();
        all += allocatedBytes(points, i);
      }
    }
    return large == 0 ? 0 : large / Math.max(large, all);
  }

  /** Returns the full collections if none was caused by a full heap, and 0 otherwise. */
  public long requestedFullCollections() {
    long all = 0;
    for (TimelinePoint point : snapshot.timeline()) {
      all += point.fullCollections();
    }
    // The two counts are taken at different times, so their difference proves nothing.
    return orZero(snapshot.trouble().full()) == 0 ? all : 0;
  }

  /** Returns what was allocated in one interval, which must not be the first. */
  static double allocatedBytes(List<TimelinePoint> points, int i) {
    long millis = points.get(i).atMillis() - points.get(i - 1).atMillis();
    return points.get(i).allocatedBytesPerSecond() * millis / 1e3;
  }

  /** Tells the intervals to look at once a shortage is established. It is no proof of one. */
  static boolean isStrained(TimelinePoint point) {
    return point.troubles() > 0 || point.waitedMillis() > 0 || point.unseenMillis() > 0;
  }

  private static long orZero(@Nullable Long count) {
    return count == null ? 0 : count;
  }
}
