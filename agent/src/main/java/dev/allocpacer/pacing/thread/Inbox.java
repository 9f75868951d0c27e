package dev.allocpacer.pacing.thread;

import java.lang.ref.WeakReference;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The queue that a thread takes its work from, and whether light work depends on this one thread to
 * get out of it. Only that thread writes it.
 */
public final class Inbox {
  /** Idle threads take turns at a queue, so after this many in a row no other is idle. */
  private static final int ALONE_AFTER_TAKES = 8;

  /** Light work that was last seen this long ago is gone. */
  private static final long MEMORY_NANOS = 10_000_000_000L;

  private WeakReference<@Nullable BlockingQueue<?>> queue = new WeakReference<>(null);
  private @Nullable BlockingQueue<?> asked;
  private int takesInARow;
  private long bytesAtTake;
  private boolean sawLightWork;
  private long sawLightWorkNanos;
  private volatile boolean servesLightWork;

  /** Takes the queue that the thread is about to wait at, or null if it is not asking for work. */
  public void setAsked(@Nullable BlockingQueue<?> next) {
    asked = next;
  }

  /** Returns the queue that has just answered, if the thread was asking for work. */
  public @Nullable BlockingQueue<?> takeAsked() {
    BlockingQueue<?> answered = asked;
    asked = null;
    return answered;
  }

  public boolean isAt(BlockingQueue<?> other) {
    return queue.refersTo(other);
  }

  /** Takes work from a queue, with whether another thread has had any of it since the last. */
  public void took(BlockingQueue<?> from, boolean shared, long threadBytes) {
    bytesAtTake = threadBytes;
    boolean moved = !isAt(from);
    if (moved) {
      queue = new WeakReference<>(from);
    }
    // Nothing ever waits in a synchronous queue.
    if (moved || shared || isNamed(from, "java.util.concurrent.SynchronousQueue")) {
      takesInARow = 0;
      sawLightWork = false;
      setServesLightWork(false);
    } else if (takesInARow < ALONE_AFTER_TAKES) {
      takesInARow++;
    }
  }

  public boolean isAlone() {
    return takesInARow == ALONE_AFTER_TAKES;
  }

  public long bytesSinceTake(long threadBytes) {
    return threadBytes - bytesAtTake;
  }

  /**
   * Takes the end of a task of a thread that is alone at its queue. A light one that leaves the
   * queue empty was waited for. In a backlog that never ends, nothing is in a hurry.
   */
  public void finished(boolean light, long nowNanos) {
    boolean due = !sawLightWork || nowNanos - sawLightWorkNanos > MEMORY_NANOS / 10;
    if (light && due && !hasWork()) {
      sawLightWork = true;
      sawLightWorkNanos = nowNanos;
    }
    setServesLightWork(sawLightWork && nowNanos - sawLightWorkNanos < MEMORY_NANOS);
  }

  private void setServesLightWork(boolean serves) {
    if (servesLightWork != serves) {
      servesLightWork = serves;
    }
  }

  /** Any thread may ask. */
  public boolean servesLightWork() {
    return servesLightWork;
  }

  /**
   * Tells whether light work may be waiting for this thread now. Under a lock the queue is not
   * asked, since it may take a lock of its own.
   */
  public boolean isWanted(boolean underLock) {
    return servesLightWork && (underLock || hasWork());
  }

  private boolean hasWork() {
    BlockingQueue<?> current = queue.get();
    try {
      if (current == null || current.isEmpty()) {
        return false;
      }
      // A scheduler's queue also holds what is not due yet.
      return !isTimed(current)
          || (current.peek() instanceof Delayed next && next.getDelay(TimeUnit.NANOSECONDS) <= 0);
    } catch (RuntimeException unsupported) {
      return true;
    }
  }

  private static boolean isTimed(BlockingQueue<?> queue) {
    return isNamed(queue, "java.util.concurrent.DelayQueue")
        || isNamed(queue, "java.util.concurrent.ScheduledThreadPoolExecutor");
  }

  /** By name, so as to load no class. */
  private static boolean isNamed(BlockingQueue<?> queue, String prefix) {
    return queue.getClass().getName().startsWith(prefix);
  }
}
