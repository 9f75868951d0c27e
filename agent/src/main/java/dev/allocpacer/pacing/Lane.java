package dev.allocpacer.pacing;

import dev.allocpacer.budget.Share;
import dev.allocpacer.stats.DecayingRate;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** One claimant on the allowed rate: the heavy or the light work of a pool or scope. */
final class Lane {
  /** Demand rises within the short window and is forgotten over the long one. */
  private static final double SHORT_SECONDS = 0.2;

  static final double LONG_SECONDS = 2;

  /** Bounds the demand inferred for a lane that waits nearly all the time. */
  private static final double LEAST_RUNNING_SHARE = 0.02;

  final Share share;

  /** Bytes counted by refills since the last tick. */
  final AtomicLong counted = new AtomicLong();

  final AtomicInteger waiters = new AtomicInteger();

  /** Whether its threads must claim from the share. The controller writes it. */
  volatile boolean held;

  /** Its part of the allowed rate. The controller writes it. */
  volatile double allowedBytesPerSecond;

  // The rest is the controller's alone.
  private final DecayingRate lately = new DecayingRate(SHORT_SECONDS);
  private final DecayingRate overall = new DecayingRate(LONG_SECONDS);
  private final DecayingRate blocked = new DecayingRate(LONG_SECONDS);
  double demandBytesPerSecond;
  boolean heavy;

  Lane(Share share) {
    this.share = share;
  }

  /** Folds in the last tick, and returns its bytes. */
  long measure(double seconds) {
    long bytes = counted.get() == 0 ? 0 : counted.getAndSet(0);
    lately.add((double) bytes, seconds);
    overall.add((double) bytes, seconds);
    blocked.add(waiters.get() > 0 ? seconds : 0, seconds);
    return bytes;
  }

  double bytesPerSecond() {
    return Math.max(0, overall.perSecond());
  }

  /** Returns the rate to keep headroom for, which soon forgets a burst that is over. */
  double lastingBytesPerSecond() {
    return Math.min(bytesPerSecond(), 2 * Math.max(0, lately.perSecond()));
  }

  /** Works out the rate at which it would allocate if it never waited, but for one short burst. */
  void estimateDemand(double excusedBytes) {
    double running = Math.max(LEAST_RUNNING_SHARE, 1 - blocked.perSecond());
    // A lane that is being held has shown what it is, and is excused nothing.
    double excused = held ? 0 : excusedBytes;
    demandBytesPerSecond =
        Math.max(lately.perSecondBeyond(excused), overall.perSecondBeyond(excused) / running);
  }

  void reset() {
    lately.reset();
    overall.reset();
    blocked.reset();
    heavy = false;
  }
}
