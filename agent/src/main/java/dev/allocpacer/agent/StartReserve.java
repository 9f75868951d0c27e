package dev.allocpacer.agent;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.rewrite.LastReserve;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reserve while the agent starts. The start initialises hundreds of classes, many of them
 * the JDK's, and one whose initialiser meets a full heap is lost to the application too.
 */
final class StartReserve extends OwnThread {
  private static final long POLL_NANOS = 10_000_000;

  /** In a heap with less, the reserve would itself be a danger. */
  private static final long MIN_FREE_BYTES = 8L * LastReserve.BYTES;

  private volatile @Nullable LastReserve reserve;
  private volatile boolean ended;

  StartReserve() {
    super("reserve");
    FreeHeap.prepare();
    renew();
  }

  @Override
  void work() {
    while (!ended) {
      renew();
      FreeHeap.pause(POLL_NANOS);
    }
    reserve = null;
  }

  private void renew() {
    LastReserve kept = reserve;
    try {
      if ((kept == null || kept.get() == null) && FreeHeap.bytes() >= MIN_FREE_BYTES) {
        // Finding the collector out is itself a part of the start.
        reserve = new LastReserve(Collector.OTHER);
      }
    } catch (OutOfMemoryError overtaken) {
      // Tried again when there is room.
    }
  }

  void end() {
    ended = true;
    reserve = null;
    LockSupport.unpark(this);
  }

  @Override
  void failed(Throwable fault) {
    reserve = null;
  }
}
