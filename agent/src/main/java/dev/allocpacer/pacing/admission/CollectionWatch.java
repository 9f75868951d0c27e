package dev.allocpacer.pacing.admission;

import dev.allocpacer.forecast.HeapFlow;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.pacing.queue.Collected;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.rate.Demand;

/** Turns readings of any collector's heap into the starts and ends of collections. */
final class CollectionWatch {
  private final HeavyTasks tasks;
  private final HeapFlow flow;
  private final boolean concurrent;

  private long collections = -1;
  private long wholeCollections;
  private long mixedCollections;
  private long markings;
  private long oldBytes;
  private long allocatedAtStart;
  private boolean oldWasTouched;
  private boolean collecting;
  private boolean crammed;

  CollectionWatch(HeavyTasks tasks, HeapFlow flow, boolean concurrent) {
    this.tasks = tasks;
    this.flow = flow;
    this.concurrent = concurrent;
  }

  /** Tells whether live data, whoever's it is, has all but filled the heap. */
  boolean isCrammed() {
    return crammed;
  }

  void update(HeapReading heap) {
    long count = concurrent ? heap.cycles : heap.youngCollections + heap.fullCollections;
    long wholeCount = concurrent ? heap.oldCycles : heap.fullCollections;
    oldWasTouched |= heap.mixedCollections != mixedCollections;
    if (collections < 0) {
      // All that is there at the start counts as having survived.
      boolean tenured = !concurrent && count > 0;
      tasks.collected(Collected.PART, tenured ? tenuredBytes(heap) : (double) heap.usedBytes);
      markings = heap.cycles;
    } else if (count != collections) {
      ended(heap, wholeCount != wholeCollections);
    }
    collections = count;
    wholeCollections = wholeCount;
    mixedCollections = heap.mixedCollections;
    // A concurrent collector's old generation shrinks before the cycle that frees it has ended.
    oldWasTouched |= concurrent && heap.oldCycleRunning;
    oldBytes = heap.oldUsedBytes;

    if (!heap.oldCycleRunning && !heap.mixedPending && (concurrent || heap.cycles == markings)) {
      tasks.betweenOldCollections();
    }
    // The sensor may take a cycle back. What has been allocated since is not the next one's.
    collecting &= heap.phase != GcPhase.IDLE;
    if (concurrent && !collecting && heap.phase != GcPhase.IDLE) {
      collecting = true;
      allocatedAtStart = flow.allocatedBytes();
      tasks.collectionBegan(0);
    }
  }

  private void ended(HeapReading heap, boolean whole) {
    double afterBytes = concurrent ? (double) heap.usedBytes : tenuredBytes(heap);
    if (collecting) {
      afterBytes = Math.max(0, afterBytes - (flow.allocatedBytes() - allocatedAtStart));
      afterBytes = Math.max(afterBytes, (double) Math.min(heap.oldUsedBytes, heap.usedBytes));
    } else {
      tasks.collectionBegan(Math.max(0, heap.usedBytes - afterBytes));
    }
    // G1 has freed what a marking found only when the mixed collections after it are over.
    boolean swept = !concurrent && heap.cycles != markings && !heap.mixedPending;
    Collected kind;
    if (whole || swept) {
      kind = concurrent ? Collected.CYCLE : whole ? Collected.FULL : Collected.MARKED;
      markings = heap.cycles;
    } else {
      boolean young =
          !oldWasTouched && heap.oldUsedBytes >= oldBytes && (concurrent || !heap.mixedPending);
      kind = young ? Collected.YOUNG : Collected.PART;
    }
    tasks.collected(kind, afterBytes);
    crammed = (whole || crammed) && afterBytes > Demand.CRAMMED_HEAPS * heap.maxBytes;
    collecting = false;
    oldWasTouched = false;
  }

  private static double tenuredBytes(HeapReading heap) {
    return (double) heap.oldUsedBytes + heap.survivorBytes;
  }
}
