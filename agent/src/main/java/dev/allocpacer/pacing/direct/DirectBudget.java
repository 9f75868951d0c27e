package dev.allocpacer.pacing.direct;

import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.gc.VmFlags;
import dev.allocpacer.pacing.account.Account;
import dev.allocpacer.pacing.account.RecentUse;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.stats.BackOff;
import dev.allocpacer.threads.Host;
import java.lang.management.BufferPoolMXBean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Keeps heavy users of direct buffers under a ceiling below {@code MaxDirectMemorySize}, and has
 * dead buffers cleaned while they wait. At the maximum itself, the JDK makes every thread that
 * wants a buffer collect and sleep in turn.
 */
public final class DirectBudget {
  /** The least and the most of the maximum that is kept for light users. */
  private static final int MIN_HEADROOM_DIVISOR = 10;

  private static final int MAX_HEADROOM_DIVISOR = 2;

  /** Waiting needs churn: a round's worth of reservations within this time. */
  private static final long CHURN_NANOS = 10_000_000_000L;

  /** Buffers are freed by another thread, shortly after the collection that found them dead. */
  private static final long SETTLE_NANOS = 3_000_000;

  private static final int SETTLE_LOOKS = 20;
  private static final long FIRST_REST_NANOS = 5_000_000_000L;

  private final ControlState control;
  private final Host host;
  private final LongSupplier usedBytes;
  private final long maxBytes;
  private final BooleanSupplier usable;
  private final Runnable wakeCleaner;
  private final BackOff rest = new BackOff(FIRST_REST_NANOS);
  private final RecentUse accounts = new RecentUse();
  private final AtomicLong reservedBytes = new AtomicLong();
  private final AtomicLong lightBytes = new AtomicLong();
  private final AtomicLong cleanings = new AtomicLong();
  private final AtomicLong refusals = new AtomicLong();
  private volatile long headroomBytes;
  private volatile long peakBytes;
  private volatile long round;
  private volatile long roundStartNanos;

  private volatile long cleaningNanos = 100_000_000;
  private volatile boolean wanted;

  /** Takes whether a requested collection runs beside the application, without which it is off. */
  public DirectBudget(
      ControlState control,
      Host host,
      LongSupplier usedBytes,
      long maxBytes,
      BooleanSupplier usable,
      Runnable wakeCleaner) {
    this.control = control;
    this.host = host;
    roundStartNanos = host.nanoTime();
    this.usedBytes = usedBytes;
    this.maxBytes = Math.max(4, maxBytes);
    this.usable = usable;
    this.wakeCleaner = wakeCleaner;
    headroomBytes = this.maxBytes / (MIN_HEADROOM_DIVISOR / 2);
  }

  public static DirectBudget ofThisJvm(
      ControlState control, Host host, BooleanSupplier usable, Runnable wakeCleaner) {
    long flag = VmFlags.number("MaxDirectMemorySize", 0);
    long maxBytes = flag > 0 ? flag : Runtime.getRuntime().maxMemory();
    for (BufferPoolMXBean pool : PlatformBeans.bufferPools()) {
      if (pool.getName().equals("direct")) {
        return new DirectBudget(
            control, host, pool::getTotalCapacity, maxBytes, usable, wakeCleaner);
      }
    }
    throw new IllegalStateException("this JVM has no bean for direct buffers");
  }

  /** Counts a reservation, and returns whether it is a heavy user's and may have to wait. */
  public boolean charge(RecentUse.Member thread, Account account, long bytes) {
    long nowNanos = host.nanoTime();
    peakBytes = Math.max(peakBytes, Math.min(maxBytes, usedBytes.getAsLong() + bytes));
    long current = reservedBytes.addAndGet(bytes) / (maxBytes / 4);
    if (current != round) {
      round = current;
      roundStartNanos = nowNanos;
    }

    boolean heavyAccount = accounts.add(account.directUse().asMember(), bytes, current);
    // A thread's first buffers are light, unless short-lived threads are all that its pool has.
    boolean heavyThread = account.directUse().add(thread, bytes, current);
    // A share of little is no evidence: the heavy users may not have been seen yet.
    boolean evident = account.directUse().bytes() >= maxBytes / 4;
    if (!heavyAccount || !heavyThread || !evident) {
      lightBytes.addAndGet(bytes);
      return false;
    }
    return usable.getAsBoolean()
        && control.rules().settings().steerGc()
        && bytes < maxBytes / 2
        && nowNanos - roundStartNanos < CHURN_NANOS;
  }

  /** Tells whether a heavy user may reserve now, and if not asks for a cleaning. */
  public boolean admits(long bytes) {
    if (usedBytes.getAsLong() + bytes <= maxBytes - headroomBytes
        || rest.isResting(host.nanoTime())) {
      return true;
    }
    if (!wanted && control.rules().enforced()) {
      wanted = true;
      wakeCleaner.run();
    }
    return false;
  }

  /** Runs on the cleaner's thread. Returns false if it freed too little, and so has stood down. */
  public boolean cleanIfWanted(Runnable collection) {
    if (!wanted) {
      return true;
    }
    long lightBefore = lightBytes.get();
    // A dead buffer outlives a collection that moves its cleaner to the old generation.
    boolean helped = false;
    for (int tries = 0; tries < 2 && !helped; tries++) {
      helped = clean(collection) >= maxBytes / MIN_HEADROOM_DIVISOR;
    }
    long light = 2 * (lightBytes.get() - lightBefore);
    headroomBytes =
        Math.max(maxBytes / MIN_HEADROOM_DIVISOR, Math.min(maxBytes / MAX_HEADROOM_DIVISOR, light));
    if (helped) {
      rest.succeeded();
    } else {
      rest.failed(host.nanoTime());
    }
    wanted = false;
    return helped;
  }

  /** Returns how many bytes it freed. */
  private long clean(Runnable collection) {
    long startNanos = host.nanoTime();
    long freedBefore = freedBytes();
    collection.run();
    cleanings.incrementAndGet();
    for (int look = 0; look < SETTLE_LOOKS; look++) {
      long freed = freedBytes();
      LockSupport.parkNanos(SETTLE_NANOS);
      if (freedBytes() == freed && freed - freedBefore >= headroomBytes) {
        break;
      }
    }
    cleaningNanos = host.nanoTime() - startNanos;
    return freedBytes() - freedBefore;
  }

  private long freedBytes() {
    return reservedBytes.get() - usedBytes.getAsLong();
  }

  /** Takes a buffer for which the JDK throws {@link OutOfMemoryError}. */
  public void noteRefused() {
    refusals.incrementAndGet();
  }

  public long cleaningNanos() {
    return cleaningNanos;
  }

  public DirectMemory view() {
    long used = usedBytes.getAsLong();
    return new DirectMemory(
        maxBytes, used, Math.max(used, peakBytes), cleanings.get(), refusals.get());
  }
}
