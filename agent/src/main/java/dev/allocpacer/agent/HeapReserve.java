package dev.allocpacer.agent;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A little heap, set aside so that a JVM that dies of a full heap has room for its report.
 *
 * <p>With no room at all the JVM cannot even start its shutdown hooks, so the reserve must be free
 * before then. It therefore hangs from a thread-local value of the thread that loaded the agent,
 * which the JVM drops when an error ends {@code main}. If that thread ends and the JVM lives on,
 * the reserve is made anew and held here.
 */
final class HeapReserve {
  /** Frees at least one of G1's regions or ZGC's pages in a heap of up to 4 GB. */
  private static final long MAX_BYTES = 2 << 20;

  /** Small enough that no collector gives a piece a region or a page of its own. */
  private static final int PIECE_BYTES = 32 << 10;

  /** Only JDK types, so that what stays in the thread after a detach holds no class of ours. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<AtomicReference<@Nullable Object>> onFirstThread = new ThreadLocal<>();

  private WeakReference<AtomicReference<@Nullable Object>> holder;

  @SuppressWarnings("UnusedVariable") // It keeps the holder reachable.
  private @Nullable Object heldHere;

  private boolean filled;
  private boolean closed;

  HeapReserve() {
    AtomicReference<@Nullable Object> empty = new AtomicReference<>();
    onFirstThread.set(empty);
    holder = new WeakReference<>(empty);
  }

  /** Sets the reserve aside if it is gone and the heap has room to spare. */
  void renew() {
    // Unlike get, refersTo does not keep the reserve alive through a concurrent collection.
    synchronized (this) {
      if (closed || (filled && !holder.refersTo(null))) {
        return;
      }
    }
    Runtime heap = Runtime.getRuntime();
    long max = heap.maxMemory();
    if (max - heap.totalMemory() + heap.freeMemory() > max / 4) {
      fill(new byte[(int) (Math.min(MAX_BYTES, max / 32) / PIECE_BYTES)][PIECE_BYTES]);
    }
  }

  private synchronized void fill(byte[][] pieces) {
    AtomicReference<@Nullable Object> current = holder.get();
    if (current == null) {
      current = new AtomicReference<>();
      heldHere = current;
      holder = new WeakReference<>(current);
    }
    current.set(closed ? null : pieces);
    filled = true;
  }

  /** Allocates nothing. */
  synchronized void release() {
    AtomicReference<@Nullable Object> current = holder.get();
    if (current != null) {
      current.set(null);
    }
    filled = false;
  }

  synchronized void close() {
    closed = true;
    release();
  }
}
