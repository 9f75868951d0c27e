package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Schedule.SECOND;
import static dev.allocpacer.it.workload.Traffic.ENTRIES_PER_REQUEST;
import static dev.allocpacer.it.workload.Traffic.REQUESTS_PER_SECOND;

/**
 * The light requests beside a {@link FieldPattern}. The calling thread serves them on a schedule.
 */
public final class LightRequests {
  private final FieldWork work;
  private final FieldPattern pattern;
  private final Object[] response = new Object[ENTRIES_PER_REQUEST];
  private int failed;
  private int rejected;

  public LightRequests(FieldWork work, FieldPattern pattern) {
    this.work = work;
    this.pattern = pattern;
  }

  /** Returns an array with one place for each request that is due in this time. */
  public static long[] latenciesFor(int seconds) {
    return new long[seconds * REQUESTS_PER_SECOND];
  }

  /**
   * Fills in latencies until the array is full or the run has ended, and returns how many it
   * filled. Requests that are still unserved a second after the last was due count as served then.
   */
  public int serve(long[] latencies) {
    long interval = SECOND / REQUESTS_PER_SECOND;
    long due = System.nanoTime();
    long deadline = due + latencies.length * interval + SECOND;
    int served = 0;
    while (served < latencies.length && !work.endedBefore(due)) {
      due += interval;
      Schedule.sleepUntil(due);
      if (work.running() && System.nanoTime() < deadline) {
        serveOne();
      }
      latencies[served++] = System.nanoTime() - due;
    }
    return served;
  }

  /** Adds the counts of failed and rejected requests to a result. */
  public ResultLine withCounts(ResultLine line) {
    return line.with("requests_failed", failed).with("rejected", rejected);
  }

  private void serveOne() {
    try {
      if (!pattern.admitsRequest()) {
        rejected++;
        return;
      }
      for (int i = 0; i < response.length; i++) {
        response[i] = Node.newEntry();
      }
    } catch (OutOfMemoryError e) {
      failed++;
      work.onOutOfMemory();
    }
  }
}
