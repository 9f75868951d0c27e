package dev.allocpacer.hook;

import dev.allocpacer.hook.vm.DontInline;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What code calls while a leak is being looked for. Unlike the hook it receives the allocated
 * object, so a healthy JVM neither calls nor loads it. No method here lets a throwable out.
 */
public final class AllocPacerProbe {
  private static final int OBJECT_BYTES = 24;
  private static final int ARRAY_HEADER_BYTES = 16;
  private static final int STRIPES = 64;

  /** A stripe has a cache line to itself. */
  private static final int LONGS_PER_STRIPE = 8;

  /** Bytes until the next sample, striped by thread id and updated without atomics. */
  private static final long[] COUNTDOWNS = new long[STRIPES * LONGS_PER_STRIPE];

  private static volatile @Nullable ObjLongConsumer<Object> listener;
  private static volatile long intervalBytes = Integer.MAX_VALUE;

  private AllocPacerProbe() {}

  /** Takes who is told of each sampled object and its size, or null to stop sampling. */
  public static void connect(@Nullable ObjLongConsumer<Object> connected) {
    Arrays.fill(COUNTDOWNS, intervalBytes);
    listener = connected;
  }

  /** Takes the mean number of bytes between two samples. */
  public static void setInterval(long bytes) {
    intervalBytes = bytes;
  }

  /** Follows the allocation of an array of primitives. */
  public static void array(Object array) {
    countDown(array, ARRAY_HEADER_BYTES + payloadBytes(array));
  }

  /** Is called by the constructor of a class that has no reference among its fields. */
  public static void object(Object object) {
    countDown(object, OBJECT_BYTES);
  }

  /** Is called by the constructor of a soft reference. The listener is told of every one. */
  public static void soft() {
    tell(SoftReference.class, 0);
  }

  private static long payloadBytes(Object array) {
    if (array instanceof byte[] bytes) {
      return bytes.length;
    } else if (array instanceof char[] || array instanceof short[]) {
      return 2L * Array.getLength(array);
    } else if (array instanceof long[] || array instanceof double[]) {
      return 8L * Array.getLength(array);
    }
    return (array instanceof boolean[] ? 1L : 4L) * Array.getLength(array);
  }

  private static void countDown(Object object, long bytes) {
    try {
      int stripe =
          ((int) AllocPacerHook.idOf(Thread.currentThread()) & (STRIPES - 1)) * LONGS_PER_STRIPE;
      COUNTDOWNS[stripe] -= bytes;
      if (COUNTDOWNS[stripe] < 0) {
        sample(stripe, object, bytes);
      }
    } catch (StackOverflowError exhausted) {
      // The application meets its own overflow, in its own code.
    }
  }

  @DontInline
  private static void sample(int stripe, Object object, long bytes) {
    // What the listener allocates must not be sampled in turn.
    COUNTDOWNS[stripe] = Integer.MAX_VALUE;
    try {
      tell(object, bytes);
    } finally {
      // An even interval could fall on the same site of a loop every time.
      long interval = intervalBytes;
      long random = (System.nanoTime() * 0x9E3779B97F4A7C15L) >>> 16;
      COUNTDOWNS[stripe] = interval / 2 + random % interval;
    }
  }

  private static void tell(Object object, long bytes) {
    ObjLongConsumer<Object> current = listener;
    if (current != null) {
      try {
        current.accept(object, bytes);
      } catch (Throwable fault) {
        // A lost sample must not fail the application's allocation.
      }
    }
  }
}
