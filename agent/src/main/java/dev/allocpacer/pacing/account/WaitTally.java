package dev.allocpacer.pacing.account;

import java.util.concurrent.atomic.AtomicLong;

/** Counts waits and their time, from any thread and without allocating. */
final class WaitTally {
  private final AtomicLong waits = new AtomicLong();
  private final AtomicLong waitedNanos = new AtomicLong();
  private final AtomicLong wouldWaitNanos = new AtomicLong();

  void add(long nanos) {
    waits.incrementAndGet();
    waitedNanos.addAndGet(nanos);
  }

  void addWouldWait(long nanos) {
    wouldWaitNanos.addAndGet(nanos);
  }

  long waits() {
    return waits.get();
  }

  long totalNanos() {
    return waitedNanos.get() + wouldWaitNanos.get();
  }

  void addAll(WaitTally other) {
    waits.addAndGet(other.waits.get());
    waitedNanos.addAndGet(other.waitedNanos.get());
    wouldWaitNanos.addAndGet(other.wouldWaitNanos.get());
  }

  double waitedMillis() {
    return waitedNanos.get() / 1e6;
  }

  double wouldWaitMillis() {
    return wouldWaitNanos.get() / 1e6;
  }
}
