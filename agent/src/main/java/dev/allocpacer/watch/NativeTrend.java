package dev.allocpacer.watch;

import dev.allocpacer.snapshot.NativeMemory;

/** Follows the resident memory that the JVM's own figures do not explain. */
final class NativeTrend {
  /** A new peak must exceed the last by this share to count as growth. */
  private static final double MIN_STEP = 0.02;

  /** Memory is growing until it has been level for this long, and for as long as it rose. */
  private static final long MIN_LEVEL_MILLIS = 10_000;

  private long explainedBytes;
  private long firstBytes = -1;
  private long firstMillis;
  private long usedBytes;
  private long peakBytes;
  private long stepBytes;
  private long stepMillis;
  private long nowMillis;

  /**
   * Takes one reading.
   *
   * @param knownBytes the part of the anonymous memory that the heap, direct buffers, classes and
   *     code may take. Memory that they give up is returned late or never, so the most counts.
   */
  synchronized void add(long atMillis, long anonymousBytes, long knownBytes) {
    explainedBytes = Math.max(explainedBytes, knownBytes);
    usedBytes = Math.max(0, anonymousBytes - explainedBytes);
    peakBytes = Math.max(peakBytes, usedBytes);
    nowMillis = atMillis;
    if (firstBytes < 0) {
      firstBytes = usedBytes;
      firstMillis = atMillis;
      stepBytes = usedBytes;
    } else if (usedBytes > (1 + MIN_STEP) * stepBytes) {
      stepBytes = usedBytes;
      stepMillis = atMillis;
    }
  }

  synchronized NativeMemory view() {
    long levelMillis = Math.max(MIN_LEVEL_MILLIS, stepMillis - firstMillis);
    boolean growing = stepMillis > 0 && nowMillis - stepMillis < levelMillis;
    return new NativeMemory(usedBytes, peakBytes, peakBytes - Math.max(0, firstBytes), growing);
  }
}
