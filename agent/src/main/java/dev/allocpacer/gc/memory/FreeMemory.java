package dev.allocpacer.gc.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.VmFlags;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the agent's own work from taking the last of the heap or the metaspace. Even a caught
 * {@code OutOfMemoryError} can end the JVM, or leave a class of the JDK unusable for good. During a
 * retransformation it crashes the JVM.
 *
 * <p>The agent holds no reserve, so it only watches. Garbage counts as used, because nobody can
 * tell it from live data before a collection. While the heap is short, nothing here allocates.
 */
public final class FreeMemory {
  /** Four of G1's smallest regions, or two of ZGC's pages: several times what one step needs. */
  private static final long MIN_HEAP_BYTES = 4 << 20;

  /** More than one step of the start, a report or a batch of retransformed classes takes. */
  private static final long MIN_METASPACE_BYTES = 3 << 20;

  /** Several times what the JVM takes over a large class. The room must last this long. */
  private static final double WINDOW_SECONDS = 0.02;

  /** If no room lasts that long, this share of the recent maximum counts as the best moment. */
  private static final double BEST_SHARE = 0.8;

  /** How long a burst of allocation, the most that was free, and an exhaustion are remembered. */
  private static final long MEMORY_NANOS = 1_000_000_000;

  /**
   * A concurrent collector that is behind shows room only now and then. In between it delays
   * allocations, but fails none.
   */
  private static final long STALLING_NANOS = 10_000_000_000L;

  private static final long MIN_PAUSE_NANOS = 1_000_000;
  private static final long MAX_PAUSE_NANOS = 5_000_000;

  private static @Nullable FreeMemory ofThisJvm;

  private final LongSupplier heapBytes;
  private final LongSupplier metaspaceBytes;
  private final LongSupplier clock;
  private final long minBytes;
  private final boolean concurrent;
  private final boolean stalls;
  private final boolean errorsAreHarmless;

  // Guarded by this.
  private long roomUntilNanos;
  private long lastNanos;
  private long lastBytes = -1;
  private double bytesPerSecond;
  private double mostBytes;
  private SoftReference<Object> sentinel = new SoftReference<>(new Object());
  private long exhaustions;
  private long calmFromNanos;

  FreeMemory(
      Collector collector,
      long maxBytes,
      LongSupplier heapBytes,
      LongSupplier metaspaceBytes,
      LongSupplier clock,
      boolean errorsAreHarmless) {
    this.heapBytes = heapBytes;
    this.metaspaceBytes = metaspaceBytes;
    this.clock = clock;
    this.errorsAreHarmless = errorsAreHarmless;
    concurrent = collector.isConcurrent();
    stalls = collector == Collector.ZGC || collector == Collector.ZGC_GENERATIONAL;
    // What a collector may call free and yet not give: a survivor space, a reserve, or fragments.
    int unusableDivisor =
        stalls || collector == Collector.G1 ? 64 : collector == Collector.PARALLEL ? 8 : 16;
    minBytes = MIN_HEAP_BYTES + maxBytes / unusableDivisor;
    roomUntilNanos = clock.getAsLong();
    calmFromNanos = roomUntilNanos;
  }

  /** The first call loads the management beans, and so needs room itself. */
  public static synchronized FreeMemory ofThisJvm() {
    FreeMemory memory = ofThisJvm;
    if (memory == null) {
      memory =
          new FreeMemory(
              Collector.detect(),
              Runtime.getRuntime().maxMemory(),
              FreeMemory::freeHeapBytes,
              new Metaspace(),
              System::nanoTime,
              !actsOnErrors());
      // Linking a call can need heap, so each is made once now.
      memory.awaitRoom(Duration.ZERO);
      memory.hasLastingRoom();
      pause(0);
      ofThisJvm = memory;
    }
    return memory;
  }

  private static boolean actsOnErrors() {
    HotSpotDiagnosticMXBean flags =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return VmFlags.isOn("ExitOnOutOfMemoryError", false)
        || VmFlags.isOn("CrashOnOutOfMemoryError", false)
        || VmFlags.isOn("HeapDumpOnOutOfMemoryError", false)
        || !flags.getVMOption("OnOutOfMemoryError").getValue().isEmpty();
  }

  /** Tells whether the JVM only throws an error when its heap runs out, as it does by default. */
  public boolean errorsAreHarmless() {
    return errorsAreHarmless;
  }

  /** Except on ZGC, this takes the heap's lock, for which a JVM in trouble has a long queue. */
  public static long freeHeapBytes() {
    Runtime heap = Runtime.getRuntime();
    return heap.maxMemory() - heap.totalMemory() + heap.freeMemory();
  }

  /** Tells whether there is room for work whose error can be caught, such as a report. */
  public boolean hasRoom() {
    return note(heapBytes.getAsLong()) && hasMetaspaceFor(0);
  }

  /** Tells whether the heap has no room at this very moment. */
  public boolean isHeapFull() {
    return heapBytes.getAsLong() < minBytes;
  }

  /**
   * Tells whether the heap has run out and has had no room since, so that allocating would fail.
   */
  public boolean isHeapExhausted() {
    return softReferencesWereCleared() && !note(heapBytes.getAsLong());
  }

  /** Tells whether the usual room would be left after loading this much. */
  public boolean hasMetaspaceFor(long bytes) {
    return metaspaceBytes.getAsLong() >= MIN_METASPACE_BYTES + bytes;
  }

  /** Tells whether work that cannot wait should be tried: a full heap may be mostly garbage. */
  public boolean mayTry() {
    return errorsAreHarmless || hasRoom();
  }

  /** Returns true as soon as {@link #hasRoom} does, or false when the time is up. */
  public boolean awaitRoom(Duration patience) {
    return await(false, patience.toNanos());
  }

  /** Waits for room that the application will not fill during work that must not fail. */
  public boolean awaitLastingRoom(Duration patience) {
    return await(true, patience.toNanos());
  }

  private boolean await(boolean lasting, long patienceNanos) {
    long startNanos = clock.getAsLong();
    while (!(lasting ? hasLastingRoom() : hasRoom())) {
      long waitedNanos = clock.getAsLong() - startNanos;
      if (waitedNanos >= patienceNanos) {
        return false;
      }
      pause(Math.min(MIN_PAUSE_NANOS + waitedNanos / 64, MAX_PAUSE_NANOS));
    }
    return true;
  }

  /** The answer is no unless a recent reading shows how fast the heap is filling. */
  boolean hasLastingRoom() {
    long bytes = heapBytes.getAsLong();
    return note(bytes) && lasts(bytes) && hasMetaspaceFor(0);
  }

  private synchronized boolean lasts(long bytes) {
    long now = clock.getAsLong();
    long elapsedNanos = now - lastNanos;
    boolean known = lastBytes >= 0 && elapsedNanos < MEMORY_NANOS;
    double kept = known ? 1 - (double) elapsedNanos / MEMORY_NANOS : 0;
    // The heap is handed out in large pieces, so one piece in a short time is no high rate.
    double rate = known ? (lastBytes - bytes) * 1e9 / Math.max(elapsedNanos, MIN_PAUSE_NANOS) : 0;
    bytesPerSecond = Math.max(rate, kept * bytesPerSecond);
    mostBytes = Math.max((double) bytes, kept * mostBytes);
    lastNanos = now;
    lastBytes = bytes;
    double wanted = Math.min(minBytes + bytesPerSecond * WINDOW_SECONDS, BEST_SHARE * mostBytes);
    return known && bytes >= minBytes && bytes >= wanted;
  }

  /** Takes a reading of the free heap, and returns whether that is room. */
  private boolean note(long bytes) {
    boolean enough = bytes >= minBytes;
    boolean cleared = softReferencesWereCleared();
    if (cleared && enough) {
      renewSentinel();
    }
    synchronized (this) {
      long now = clock.getAsLong();
      if (enough) {
        roomUntilNanos = now + (concurrent ? STALLING_NANOS : 0);
      }
      // Until the heap has run out, a collection will most likely find room beside a little.
      boolean lately = now - roomUntilNanos < 0;
      return enough || (cleared ? stalls && lately : lately || bytes >= MIN_HEAP_BYTES);
    }
  }

  private void renewSentinel() {
    try {
      SoftReference<Object> next = new SoftReference<>(new Object());
      synchronized (this) {
        sentinel = next;
      }
    } catch (OutOfMemoryError overtaken) {
      // The next reading that finds room tries again.
    }
  }

  /**
   * Tells whether the JVM has cleared its soft references since the heap last had room. It does so
   * before every {@code OutOfMemoryError}, and ZGC does so at every stall. This takes no lock of
   * the heap's.
   */
  public synchronized boolean softReferencesWereCleared() {
    if (sentinel.get() != null) {
      return false;
    }
    exhaustions++;
    calmFromNanos = clock.getAsLong() + (stalls ? 0 : MEMORY_NANOS);
    return true;
  }

  /** Returns a number that changes whenever the JVM may have thrown an {@code OutOfMemoryError}. */
  public synchronized long exhaustions() {
    softReferencesWereCleared();
    return exhaustions;
  }

  /** Tells whether the heap has run out within the last second, and so may well do so again. */
  public synchronized boolean ranOutLately() {
    softReferencesWereCleared();
    return clock.getAsLong() - calmFromNanos < 0;
  }

  /** Parks. An application that interrupts every thread must not make ours spin. */
  public static void pause(long nanos) {
    Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }
}
