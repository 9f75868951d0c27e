package dev.allocpacer.pacing;

import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.gc.VmFlags;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.stats.BackOff;
import java.lang.management.BufferPoolMXBean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Keeps heavy users of direct buffers under a ceiling below {@code MaxDirectMemorySize}, and has
 * dead buffers cleaned while they wait. At the maximum itself, the JDK makes every thread that
 * wants a buffer collect and sleep in turn.
 */
final class DirectBudget {
  /** The least and the most of the maximum that is kept for light users. */
  private static final int LEAST_HEADROOM_DIVISOR = 10;

  private static final int MOST_HEADROOM_DIVISOR = 2;

  /** Waiting needs churn: a round's worth of reservations within this time. */
  private static final long CHURN_NANOS = 10_000_000_000L;

  /** Buffers are freed by another thread, shortly after the collection that found them dead. */
  private static final long SETTLE_NANOS = 3_000_000;

  private static final int SETTLE_LOOKS = 20;
  private static final long FIRST_REST_NANOS = 5_000_000_000L;

  private final Board board;
  private final LongSupplier usedBytes;
  private final long maxBytes;
  private final boolean usable;
  private final Runnable wakeCleaner;
  private final BackOff rest = new BackOff(FIRST_REST_NANOS);
  private final RecentUse accounts = new RecentUse();
  private final AtomicLong reservedBytes = new AtomicLong();
  private final AtomicLong lightBytes = new AtomicLong();
  private final AtomicLong cleanings = new AtomicLong();
  private volatile long headroomBytes;
  private volatile long peakBytes;
  private volatile long round;
  private volatile long roundStartNanos = System.nanoTime();

  private volatile long cleaningNanos = 100_000_000;
  private volatile boolean wanted;

  /** Takes whether a requested collection runs beside the application, without which it is off. */
  DirectBudget(
      Board board, LongSupplier usedBytes, long maxBytes, boolean usable, Runnable wakeCleaner) {
    this.board = board;
    this.usedBytes = usedBytes;
    this.maxBytes = Math.max(4, maxBytes);
    this.usable = usable;
    this.wakeCleaner = wakeCleaner;
    headroomBytes = this.maxBytes / (LEAST_HEADROOM_DIVISOR / 2);
  }

  static DirectBudget ofThisJvm(Board board, boolean usable, Runnable wakeCleaner) {
    long flag = VmFlags.number("MaxDirectMemorySize", 0);
    long maxBytes = flag > 0 ? flag : Runtime.getRuntime().maxMemory();
    for (BufferPoolMXBean pool : PlatformBeans.bufferPools()) {
      if (pool.getName().equals("direct")) {
        return new DirectBudget(board, pool::getTotalCapacity, maxBytes, usable, wakeCleaner);
      }
    }
    throw new IllegalStateException("this JVM has no bean for direct buffers");
  }

  /** Counts a reservation, and returns whether it is a heavy user's and may have to wait. */
  boolean charge(ThreadState state, Account account, long bytes) {
    long nowNanos = System.nanoTime();
    peakBytes = Math.max(peakBytes, Math.min(maxBytes, usedBytes.getAsLong() + bytes));
    long current = reservedBytes.addAndGet(bytes) / (maxBytes / 4);
    if (current != round) {
      round = current;
      roundStartNanos = nowNanos;
    }
    if (state.directUse == null) {
      state.directUse = new RecentUse.Member();
    }
    boolean heavyAccount = accounts.add(account.directUse.asMember, bytes, current);
    // A thread's first buffers are light, unless short-lived threads are all that its pool has.
    boolean heavyThread = account.directUse.add(state.directUse, bytes, current);
    // A share of little is no evidence: the heavy users may not have been seen yet.
    boolean evident = account.directUse.bytes() >= maxBytes / 4;
    if (!heavyAccount || !heavyThread || !evident) {
      lightBytes.addAndGet(bytes);
      return false;
    }
    return usable && bytes < maxBytes / 2 && nowNanos - roundStartNanos < CHURN_NANOS;
  }

  /** Tells whether a heavy user may reserve now, and if not asks for a cleaning. */
  boolean admits(long bytes) {
    if (usedBytes.getAsLong() + bytes <= maxBytes - headroomBytes
        || rest.isResting(System.nanoTime())) {
      return true;
    }
    if (!wanted && board.rules.enforced) {
      wanted = true;
      wakeCleaner.run();
    }
    return false;
  }

  /** Runs on the cleaner's thread. Returns false if it freed too little, and so has stood down. */
  boolean cleanIfWanted(Runnable collection) {
    if (!wanted) {
      return true;
    }
    long startNanos = System.nanoTime();
    long freedBefore = freedBytes();
    long lightBefore = lightBytes.get();
    collection.run();
    cleanings.incrementAndGet();
    for (int look = 0; look < SETTLE_LOOKS; look++) {
      long freed = freedBytes();
      LockSupport.parkNanos(SETTLE_NANOS);
      if (freedBytes() == freed && freed - freedBefore >= headroomBytes) {
        break;
      }
    }
    cleaningNanos = System.nanoTime() - startNanos;
    boolean helped = freedBytes() - freedBefore >= maxBytes / LEAST_HEADROOM_DIVISOR;
    long light = 2 * (lightBytes.get() - lightBefore);
    headroomBytes =
        Math.max(
            maxBytes / LEAST_HEADROOM_DIVISOR, Math.min(maxBytes / MOST_HEADROOM_DIVISOR, light));
    if (helped) {
      rest.succeeded();
    } else {
      rest.failed(System.nanoTime());
    }
    wanted = false;
    return helped;
  }

  private long freedBytes() {
    return reservedBytes.get() - usedBytes.getAsLong();
  }

  long cleaningNanos() {
    return cleaningNanos;
  }

  DirectMemory view() {
    long used = usedBytes.getAsLong();
    return new DirectMemory(maxBytes, used, Math.max(used, peakBytes), cleanings.get());
  }
}
