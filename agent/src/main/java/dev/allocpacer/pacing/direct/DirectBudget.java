package dev.allocpacer.pacing.direct;

import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.gc.VmFlags;
import dev.allocpacer.pacing.account.Account;
import dev.allocpacer.pacing.account.RecentUse;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.rate.WaitBudget;
import dev.allocpacer.snapshot.DirectMemory;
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

  /**
   * A cleaning that frees this part of the maximum shows that the buffers' users are catching up.
   */
  private static final int PROGRESS_DIVISOR = 200;

  /** Buffers that have not shrunk by that much in this time are a leak, a pool or a cache. */
  private static final long TEST_NANOS = 400_000_000;

  private final ControlState control;
  private final Host host;
  private final LongSupplier usedBytes;
  private final long maxBytes;
  private final BooleanSupplier usable;
  private final Runnable wakeCleaner;
  private final WaitBudget waits;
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

  /** Whether the last test found the buffers in use. The next one needs a full budget. */
  private volatile boolean inUse;

  /** Takes whether a requested collection runs beside the application, without which it is off. */
  public DirectBudget(
      ControlState control,
      Host host,
      WaitBudget waits,
      LongSupplier usedBytes,
      long maxBytes,
      BooleanSupplier usable,
      Runnable wakeCleaner) {
    this.control = control;
    this.host = host;
    this.waits = waits;
    roundStartNanos = host.nanoTime();
    this.usedBytes = usedBytes;
    this.maxBytes = Math.max(4, maxBytes);
    this.usable = usable;
    this.wakeCleaner = wakeCleaner;
    headroomBytes = this.maxBytes / (MIN_HEADROOM_DIVISOR / 2);
  }

  public static DirectBudget ofThisJvm(
      ControlState control,
      Host host,
      WaitBudget waits,
      BooleanSupplier usable,
      Runnable wakeCleaner) {
    long flag = VmFlags.number("MaxDirectMemorySize", 0);
    long maxBytes = flag > 0 ? flag : Runtime.getRuntime().maxMemory();
    for (BufferPoolMXBean pool : PlatformBeans.bufferPools()) {
      if (pool.getName().equals("direct")) {
        return new DirectBudget(
            control, host, waits, pool::getTotalCapacity, maxBytes, usable, wakeCleaner);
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
    // During a cleaning they wait for a useful amount, or their garbage would pass for progress.
    long keptBytes = headroomBytes + (wanted ? maxBytes / MIN_HEADROOM_DIVISOR : 0);
    if (usedBytes.getAsLong() + bytes <= maxBytes - keptBytes
        || (inUse && !waits.isFull(host.nanoTime()))) {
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
    boolean helped = cleanWhileItHelps(collection);
    long light = 2 * (lightBytes.get() - lightBefore);
    headroomBytes =
        Math.max(maxBytes / MIN_HEADROOM_DIVISOR, Math.min(maxBytes / MAX_HEADROOM_DIVISOR, light));
    inUse = !helped;
    wanted = false;
    return helped;
  }

  /**
   * Returns true once a useful amount is free, and false when the buffers have stopped shrinking.
   */
  private boolean cleanWhileItHelps(Runnable collection) {
    long freedBefore = freedBytes();
    long freedAtProgress = freedBefore;
    long progressNanos = host.nanoTime();
    // A dead buffer outlives a collection that moves its cleaner to the old generation.
    for (int tries = 0; tries < 2 || host.nanoTime() - progressNanos < TEST_NANOS; tries++) {
      clean(collection);
      long freed = freedBytes();
      if (freed - freedBefore >= maxBytes / MIN_HEADROOM_DIVISOR) {
        return true;
      }
      if (freed - freedAtProgress > maxBytes / PROGRESS_DIVISOR) {
        freedAtProgress = freed;
        progressNanos = host.nanoTime();
      }
    }
    waits.spend((host.nanoTime() - progressNanos) / 1e9, host.nanoTime());
    return false;
  }

  private void clean(Runnable collection) {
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
