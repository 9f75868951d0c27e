package dev.allocpacer.pacing.account;

import org.jspecify.annotations.Nullable;

/**
 * What tells one heavy task from the others of its route. The task's threads write it without a
 * lock, since a lost update only blurs a report. No method allocates.
 */
public final class TaskNotes {
  private final long startEpochMillis = System.currentTimeMillis();
  private final long startNanos = System.nanoTime();
  private volatile long waitedNanos;
  private volatile @Nullable String traceId;
  private volatile @Nullable String site;

  /** By how many samples that site leads all the others together. */
  private int lead;

  /**
   * Takes the frame of one sampled stack. A frame that has most of the samples ends up as the site.
   */
  void sampledAt(String frame) {
    if (lead <= 0) {
      site = frame;
    }
    lead += frame.equals(site) ? 1 : -1;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // See the class's comment.
  public void waited(long nanos) {
    waitedNanos = waitedNanos + nanos;
  }

  public void setTraceId(@Nullable String id) {
    if (id != null) {
      traceId = id;
    }
  }

  long startEpochMillis() {
    return startEpochMillis;
  }

  long startNanos() {
    return startNanos;
  }

  long waitedNanos() {
    return waitedNanos;
  }

  @Nullable String traceId() {
    return traceId;
  }

  @Nullable String site() {
    return site;
  }
}
