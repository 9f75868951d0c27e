package dev.allocpacer.pacing.control;

import dev.allocpacer.budget.Lease;
import dev.allocpacer.threads.Host;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for light work while the heap is under pressure. Its thread wakes on a schedule and
 * allocates a little, and whatever makes it late, a pause, a stall or a lack of processors, would
 * hold up a small request as well.
 */
public final class Canary {
  static final long PERIOD_NANOS = 10_000_000;

  /** More than a slow thread's allocation buffer has left, so that it needs the heap each time. */
  public static final int BYTES = 16 << 10;

  private static final long IDLE_NANOS = 60_000_000_000L;

  /** It stops hurrying a collection after this long without word from the controller. */
  private static final long HURRY_NANOS = 50_000_000;

  private final Host host;
  private final Lease lease;
  private final AtomicLong longestNanos = new AtomicLong();
  private volatile Runnable wake = () -> {};

  // Written by the controller.
  private volatile boolean measuring;
  private volatile boolean allocates;
  private volatile long hurriedNanos;

  /** Written by the controller when measuring begins, and then by the canary's thread. */
  private volatile long dueNanos;

  @SuppressWarnings("unused") // Keeps the allocation from being optimised away.
  private volatile byte @Nullable [] sink;

  Canary(Host host, Lease lease) {
    this.host = host;
    this.lease = lease;
    hurriedNanos = host.nanoTime() - HURRY_NANOS;
  }

  /** Takes how to wake the thread that calls {@link #step}. */
  public void wakeBy(Runnable waker) {
    wake = waker;
  }

  /** Returns how long to sleep. */
  public long step() {
    while (hurries()) {
      sink = new byte[BYTES];
      passed();
    }
    if (!measuring) {
      return IDLE_NANOS;
    }
    sink = mayAllocate() ? new byte[BYTES] : null;
    return passed();
  }

  /** Tells whether it is filling eden with garbage, the only way to ask for a young collection. */
  public boolean hurries() {
    return host.nanoTime() - hurriedNanos < HURRY_NANOS;
  }

  /** A heap that keeps the controller from running may have run out since its last word. */
  public boolean mayAllocate() {
    return allocates && lease.holds(host.nanoTime());
  }

  public boolean isMeasuring() {
    return measuring;
  }

  /** Notes that it got its memory, and returns the time until the next try. */
  public long passed() {
    long nowNanos = host.nanoTime();
    long lateNanos = nowNanos - dueNanos;
    dueNanos = nowNanos + PERIOD_NANOS;
    if (measuring && lateNanos > longestNanos.get()) {
      longestNanos.set(lateNanos);
    }
    return PERIOD_NANOS;
  }

  /** Takes whether to measure, whether that may take memory, and whether to hurry a collection. */
  void set(boolean measure, boolean allocate, boolean hurry, long nowNanos) {
    boolean begins = (measure && !measuring) || (hurry && !hurries());
    if (measure && !measuring) {
      dueNanos = nowNanos;
    }
    allocates = allocate;
    measuring = measure;
    hurriedNanos = hurry ? nowNanos : nowNanos - HURRY_NANOS;
    if (begins) {
      wake.run();
    }
  }

  /** Returns the longest delay that has ended since the last call. */
  long takeDelayNanos() {
    return longestNanos.getAndSet(0);
  }

  /** Returns how late it is now. */
  long lateNanos(long nowNanos) {
    return measuring ? Math.max(0, nowNanos - dueNanos) : 0;
  }
}
