package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.account.RouteAccount;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.snapshot.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request that runs on several threads, or that is answered after its own thread has left it. It
 * adds up the bytes of its {@link Part}s and has one place in the queue.
 *
 * <p>It ends when its own thread has left it and any deferred answer is complete. Pieces never keep
 * it open, so one that is cancelled or rejected needs no attention. Its monitor guards it, and may
 * be taken under the queue's lock but never around it.
 */
public final class SharedTask implements Claim.Runner {
  /** A request that is still light and unanswered after this long is a stream, such as events. */
  private static final long STREAM_NANOS = 30_000_000_000L;

  private final Task whole = new Task();
  private final long serial;
  private final long startNanos;

  private volatile RouteAccount route;
  private volatile Identity identity;
  private volatile boolean aborted;
  private volatile boolean onOwnThread = true;
  private volatile boolean lacksThreads;

  private @Nullable Part first;
  private boolean deferred;
  private boolean answered;
  private boolean refused;
  private long bytes;
  private long estimatedBytes;
  private long waitedNanos;
  private long cpuNanos;
  private long peakHeldBytes;
  private int lastReport;

  /** Takes the task that has been the request so far. */
  public SharedTask(Task own, RouteAccount route, Identity identity, long nowNanos) {
    this.route = route;
    this.identity = identity;
    startNanos = nowNanos;
    whole.continueFrom(own);
    serial = whole.serial();
  }

  /** Returns the task that has its kind and its claim. */
  public Task whole() {
    return whole;
  }

  /** Tells whether work still joins it. */
  public boolean isOpen() {
    return whole.wasBegun();
  }

  public RouteAccount route() {
    return route;
  }

  public boolean wasAborted() {
    return aborted;
  }

  /** Tells whether the work that it hands on is better taken for tasks of their own. */
  public boolean isStream(long nowNanos) {
    return !onOwnThread
        && (whole.claim() == null ? nowNanos - startNanos > STREAM_NANOS : !whole.willEnd());
  }

  synchronized boolean add(Part part) {
    if (!isOpen()) {
      return false;
    }
    part.linkBefore(first, this);
    first = part;
    lacksThreads = false;
    return true;
  }

  /** Takes all that a part's thread has allocated, and returns the request's bytes so far. */
  synchronized long count(Part part, long threadBytes) {
    // Another thread may ask just after the part has left.
    if (!part.isLinkedTo(this)) {
      return bytes;
    }
    long more = part.takeNewBytes(threadBytes);
    bytes += more;
    estimatedBytes += part.thread().isVirtual() ? more : 0;
    waitedNanos += part.takeNewWaitNanos();
    return bytes;
  }

  synchronized void remove(Part part, long threadBytes, boolean wasAborted) {
    count(part, threadBytes);
    first = part.unlinkFrom(first);
    if (wasAborted) {
      aborted = true;
    }
    // The options may have changed since its own thread left.
    Identity latest = part.thread().lastIdentity();
    if (!onOwnThread && latest != null && latest.isIn(route)) {
      identity = latest;
    }
  }

  /** Notes that its answer comes later. */
  public synchronized void defer() {
    deferred = true;
  }

  public synchronized boolean isDeferred() {
    return deferred;
  }

  /** Takes what its own thread knows of it on leaving. Returns whether that ends the request. */
  public synchronized boolean leaveOwnThread(RouteVisit visit, int kind) {
    RouteAccount exact = visit.route();
    route = exact != null ? exact : route;
    refused = visit.isRefused();
    peakHeldBytes = visit.peakHeldBytes();
    whole.setKind(kind);
    onOwnThread = false;
    return !deferred || answered;
  }

  /** Takes the end of its deferred answer. Returns true once, if that ends the request. */
  public synchronized boolean answer() {
    boolean ends = !answered && !onOwnThread;
    answered = true;
    return ends;
  }

  /**
   * Lets no more work join, and returns its bytes. A piece may still be on its last lines when its
   * result is used, so the threads that are in it are read once more.
   */
  public synchronized long close() {
    if (isOpen()) {
      countAll();
      whole.end(0);
    }
    return bytes;
  }

  public synchronized boolean wasRefused() {
    return refused;
  }

  /** Adds it to its route's totals, given the most that it has held. */
  public synchronized void record(long heldBytes) {
    if (!refused) {
      route.ended(bytes, Math.max(peakHeldBytes, heldBytes), waitedNanos, aborted);
    }
  }

  /** Adds it as it stands, once to each list. */
  void report(List<Route> into) {
    long allocated;
    double waitedMillis;
    synchronized (this) {
      if (!isOpen() || lastReport == System.identityHashCode(into)) {
        return;
      }
      lastReport = System.identityHashCode(into);
      countAll();
      allocated = bytes;
      waitedMillis = waitedNanos / 1e6;
    }
    into.add(
        new Route(
            route.name(), 1, allocated, allocated, whole.peakHeldBytes(), waitedMillis, 0, 0));
  }

  private void countAll() {
    for (Part part = first; part != null; part = part.next()) {
      count(part, part.thread().observedBytes());
    }
  }

  @Override
  public boolean attach(Claim claim) {
    return whole.attach(claim, serial);
  }

  /** A stream that no thread is in gives up its place, which it could otherwise keep for hours. */
  @Override
  public synchronized long allocatedBytes() {
    if (first == null && isOpen() && !whole.willEnd()) {
      close();
    }
    if (!isOpen()) {
      return -1;
    }
    countAll();
    return bytes;
  }

  /** Counts what its threads have computed since each was first asked, which shows progress. */
  @Override
  public synchronized long cpuNanos() {
    for (Part part = first; part != null; part = part.next()) {
      cpuNanos += part.takeNewCpuNanos();
    }
    return cpuNanos;
  }

  @Override
  public synchronized boolean isEstimated() {
    return estimatedBytes > bytes / 2;
  }

  @Override
  public synchronized boolean isWaiting() {
    for (Part part = first; part != null; part = part.next()) {
      if (part.thread().isWaiting()) {
        return true;
      }
    }
    return false;
  }

  /** The note holds until one of its pieces begins. */
  void noteLackOfThreads() {
    lacksThreads = true;
  }

  @Override
  public boolean lacksThreads() {
    return lacksThreads;
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public synchronized void wake() {
    for (Part part = first; part != null; part = part.next()) {
      part.thread().wake();
    }
  }
}
