package dev.allocpacer.forecast;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.stats.ExponentialAverage;
import dev.allocpacer.stats.Sequence;

/** How much of the allocation reaches the old generation, which is all that the policy needs. */
public final class Promotion {
  private final HeapFlow flow;
  private final Sequence survival = new Sequence();
  private final ExponentialAverage grownBytes = new ExponentialAverage();
  private final ExponentialAverage periodSeconds = new ExponentialAverage();

  /** The reading at the end of the last collection. */
  private final HeapReading last = new HeapReading();

  private long allocatedAtLast;

  Promotion(HeapFlow flow) {
    this.flow = flow;
  }

  /** Returns whether this is the first reading, or a collection has ended since the last. */
  boolean update(HeapReading heap) {
    boolean first = last.oldMaxBytes == 0;
    boolean old = heap.oldCycles != last.oldCycles;
    long collections = heap.youngCollections - last.youngCollections;
    if (!first && !old && collections == 0) {
      return false;
    }
    if (!first && !old && heap.mixedCollections == last.mixedCollections) {
      double grown = Math.max(0, heap.oldUsedBytes - last.oldUsedBytes);
      survival.add(Math.min(1, grown / allocatedBytes(heap, pendingBytes(), collections)));
      grownBytes.add(grown / collections);
      periodSeconds.add(Math.max(1e-6, (heap.nowNanos - last.nowNanos) / 1e9) / collections);
    }
    last.copyFrom(heap);
    allocatedAtLast = flow.allocatedBytes();
    return true;
  }

  /** Returns what these collections sifted. Refills miss what is allocated where no site counts. */
  static double allocatedBytes(HeapReading heap, long countedBytes, double collections) {
    return Math.max((double) Math.max(1, countedBytes), collections * heap.collectedEdenBytes);
  }

  /** Returns the share of allocated bytes that reach the old generation; 1 until it is known. */
  public double survivalRatio() {
    return survival.count() == 0 ? 1 : survival.predictRatio();
  }

  /** Returns the samples behind that share, one for each young collection. */
  public Sequence survivalSamples() {
    return survival;
  }

  /** Returns the bytes allocated since the last collection, which the next one will sift. */
  public long pendingBytes() {
    return flow.allocatedBytes() - allocatedAtLast;
  }

  public double bytesPerSecond() {
    return periodSeconds.value() > 0 ? grownBytes.value() / periodSeconds.value() : 0;
  }
}
