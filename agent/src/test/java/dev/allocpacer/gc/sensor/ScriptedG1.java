package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.HeapReading;
import org.jspecify.annotations.Nullable;

/** G1's counters as a given release moves them, for pauses that a test calls for. */
public final class ScriptedG1 implements G1Counters {
  static final long MB = 1 << 20;
  public static final long MAX_BYTES = 1000 * MB;

  private final int javaVersion;
  private final long[] counts = new long[Pause.values().length];
  private final long[] millis = new long[Pause.values().length];
  private final long[] ends = new long[Pause.values().length];
  private long pauses;
  private long oldWhenLastCollected;
  private long oldAfterCollection;
  private boolean requested;

  long maxBytes = MAX_BYTES;
  long oldBytes = 100 * MB;
  public long edenBytes;

  /** Whether regions that failed evacuation are kept for later, as from Java 22. */
  boolean retainsRegions;

  boolean poolFails;
  int poolReads;

  /** Runs once, in the middle of the next reading. */
  @Nullable Runnable duringReading;

  public ScriptedG1(int javaVersion) {
    this.javaVersion = javaVersion;
  }

  public void young(long promotedMb) {
    pause(Pause.YOUNG, 10, promotedMb, retainsRegions);
  }

  public void periodic(Runnable pause) {
    pause.run();
    requested = true;
  }

  public void remark() {
    pause(Pause.MARKING, 5, -1, javaVersion >= 21);
  }

  public void cleanup() {
    pause(Pause.MARKING, 1, 0, javaVersion >= 21);
  }

  public void prepareMixed() {
    pause(Pause.YOUNG, 10, 3, javaVersion >= 21);
  }

  void mixed(long freedMb) {
    pause(Pause.YOUNG, 20, -freedMb, true);
  }

  void full(long liveMb) {
    pause(Pause.FULL, 200, liveMb - oldBytes / MB, true);
  }

  void prolong(long length) {
    millis[Pause.YOUNG.ordinal()] += length;
  }

  void pause(Pause kind, long length, long oldChangeMb, boolean setsCollectionUsage) {
    counts[kind.ordinal()]++;
    millis[kind.ordinal()] += length;
    ends[kind.ordinal()] = ++pauses;
    oldBytes += oldChangeMb * MB;
    requested = false;
    if (kind != Pause.MARKING) {
      oldAfterCollection = oldBytes;
    }
    if (setsCollectionUsage) {
      oldWhenLastCollected = oldBytes;
    }
  }

  @Override
  public boolean countsMarkingPauses() {
    return true;
  }

  @Override
  public long count(Pause kind) {
    return counts[kind.ordinal()];
  }

  @Override
  public long totalMillis(Pause kind) {
    return millis[kind.ordinal()];
  }

  @Override
  public long lastEnd(Pause kind) {
    return ends[kind.ordinal()];
  }

  @Override
  public boolean lastCauseAsksForMarking() {
    return requested;
  }

  @Override
  public boolean lastCauseIsHumongous() {
    return false;
  }

  @Override
  public long oldBytesAfterLast(Pause kind) {
    poolReads++;
    return oldAfterCollection;
  }

  @Override
  public long readHeap(HeapReading into) {
    Runnable pause = duringReading;
    duringReading = null;
    if (pause != null) {
      pause.run();
    }
    into.maxBytes = maxBytes;
    into.usedBytes = oldBytes + edenBytes;
    return maxBytes;
  }

  @Override
  public long oldBytesWhenLastCollected() {
    poolReads++;
    if (poolFails) {
      throw new InternalError("Memory Pool not found");
    }
    return oldWhenLastCollected;
  }
}
