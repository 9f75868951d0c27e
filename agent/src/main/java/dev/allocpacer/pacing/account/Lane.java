package dev.allocpacer.pacing.account;

import dev.allocpacer.budget.Share;
import dev.allocpacer.stats.DecayingRate;
import java.util.concurrent.atomic.AtomicInteger;

/** One claimant on the allowed rate: the large or the small tasks of a pool or scope. */
public final class Lane {
  /** Demand is forgotten over this time, and rises within a tenth of it. */
  static final double LONG_SECONDS = 2;

  /** Bounds the demand inferred for a lane that waits nearly all the time. */
  private static final double MIN_RUNNING_SHARE = 0.02;

  private static final double STARVED_SHARE = 0.1;

  /** Less than this is a timer or a monitor, and no service. */
  public static final double MIN_BYTES_PER_SECOND = 32 << 10;

  private final Share share;
  private final AtomicInteger waiters = new AtomicInteger();

  // Written by the controller.
  private volatile boolean held;
  private volatile double allowedBytesPerSecond;

  // The controller's alone.
  private final DecayingRate lately = new DecayingRate(LONG_SECONDS / 10);
  private final DecayingRate overall = new DecayingRate(LONG_SECONDS);
  private final DecayingRate blocked = new DecayingRate(LONG_SECONDS);
  private double demandBytesPerSecond;
  private boolean ran;

  Lane(Share share) {
    this.share = share;
  }

  public Share share() {
    return share;
  }

  /** Tells whether its threads must claim from the share. */
  public boolean isHeld() {
    return held;
  }

  /** Returns its part of the allowed rate. */
  public double allowedBytesPerSecond() {
    return allowedBytesPerSecond;
  }

  /** Takes 1 when a thread begins to wait for the share, and -1 afterwards. */
  public void addWaiter(int step) {
    waiters.addAndGet(step);
  }

  void hold(double bytesPerSecond) {
    allowedBytesPerSecond = bytesPerSecond;
    held = true;
  }

  void letGo() {
    held = false;
  }

  /** Folds in the last tick, and returns its bytes. */
  long measure(double seconds, double excusedBytes) {
    long bytes = share.takeCount();
    ran = bytes > 0 || waiters.get() > 0;
    lately.add((double) bytes, seconds);
    overall.add((double) bytes, seconds);
    blocked.add(waiters.get() > 0 ? seconds : 0, seconds);
    double running = Math.max(MIN_RUNNING_SHARE, 1 - blocked.perSecond());
    // A lane that is being held has shown what it is, and is excused nothing.
    double excused = held ? 0 : excusedBytes;
    double shown =
        Math.max(lately.perSecondBeyond(excused), overall.perSecondBeyond(excused) / running);
    // A lane that hardly runs shows nothing new. If it seemed modest, a light one would be held.
    demandBytesPerSecond = running < STARVED_SHARE ? Math.max(shown, demandBytesPerSecond) : shown;
    return bytes;
  }

  /** Tells whether it has allocated all along, and not only just begun or ended. */
  boolean isSteady() {
    return lastingBytesPerSecond() > MIN_BYTES_PER_SECOND
        && lately.perSecond() < 2 * bytesPerSecond();
  }

  /** Tells whether it allocated or waited in the last tick. */
  boolean ran() {
    return ran;
  }

  boolean isActive() {
    return held || waiters.get() > 0 || bytesPerSecond() >= 1;
  }

  double bytesPerSecond() {
    return Math.max(0, overall.perSecond());
  }

  /** Returns the rate at which it would allocate if it never waited, but for one short burst. */
  double demandBytesPerSecond() {
    return demandBytesPerSecond;
  }

  /** Returns the rate to keep headroom for, which soon forgets a burst that is over. */
  double lastingBytesPerSecond() {
    return Math.min(bytesPerSecond(), 2 * Math.max(0, lately.perSecond()));
  }

  void reset() {
    lately.reset();
    overall.reset();
    blocked.reset();
  }
}
