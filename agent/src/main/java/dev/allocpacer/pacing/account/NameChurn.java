package dev.allocpacer.pacing.account;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Notices when new names pour in, as they do where each task names its thread or scope after a
 * request id. Such a name is gone before it could be found heavy, so they are judged together.
 */
final class NameChurn {
  /** A name that lasts this long is judged by itself. */
  static final long WINDOW_NANOS = (long) (Lane.LONG_SECONDS * 1e9);

  /** Fewer names in that time can flood the heap only by each being heavy. */
  static final int MANY = 32;

  private final AtomicLongArray lastNanos = new AtomicLongArray(MANY);
  private final AtomicInteger count = new AtomicInteger();

  NameChurn(long nowNanos) {
    for (int i = 0; i < MANY; i++) {
      lastNanos.set(i, nowNanos - WINDOW_NANOS);
    }
  }

  /** Notes a new name, and returns whether many came shortly before it. */
  boolean isOneOfMany(long nowNanos) {
    long earlierNanos = lastNanos.getAndSet(Math.floorMod(count.getAndIncrement(), MANY), nowNanos);
    return nowNanos - earlierNanos < WINDOW_NANOS;
  }
}
