package dev.allocpacer.agent;

import dev.allocpacer.gc.PauseTotals;
import dev.allocpacer.log.Faults;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.StateFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots, often while something happens and seldom otherwise. Each goes to the state file,
 * if there is one, and keeps the {@link LastWords} fresh.
 */
final class Publisher {
  private static final long SECOND = 1_000_000_000;

  private final @Nullable StateFile file;
  private final Supplier<Snapshot> snapshots;
  private final LastWords words;
  private final DiskFaults faults;
  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final PauseTotals totals = new PauseTotals();

  // Guarded by this.
  private boolean published;
  private boolean closed;
  private long lastNanos;
  private long lastCostNanos;
  private double lastWaitedMillis;
  private boolean waitsGrow;

  /** The lesser of the last two costs, since the first includes loading classes. */
  private volatile long costNanos;

  /** Whether something has happened since the last snapshot, and since when. */
  private volatile boolean eventful;

  private volatile long eventNanos;

  /** The collector's totals when the state file's snapshot was taken. */
  private volatile @Nullable Totals inFile;

  private record Totals(long nanos, long pausedMillis, long fullCollections) {}

  Publisher(
      @Nullable StateFile file, Supplier<Snapshot> snapshots, LastWords words, DiskFaults faults) {
    this.file = file;
    this.snapshots = snapshots;
    this.words = words;
    this.faults = faults;
  }

  /** At most 0.5 % of a core while eventful and 0.02 % otherwise, within bounds on staleness. */
  static long intervalNanos(boolean eventful, long costNanos) {
    return eventful
        ? Math.max(SECOND, Math.min(200 * costNanos, 5 * SECOND))
        : Math.max(5 * SECOND, Math.min(5000 * costNanos, 60 * SECOND));
  }

  /** Takes word that somebody waited or that memory runs short. Any thread may call it. */
  void noteEvent() {
    if (!eventful) {
      eventNanos = System.nanoTime();
      eventful = true;
    }
  }

  synchronized boolean isDue() {
    boolean busy = eventful || waitsGrow;
    return !closed
        && (busy || file != null)
        && (!published || System.nanoTime() - lastNanos >= intervalNanos(busy, costNanos));
  }

  /** Tells whether an event should have been published by now. It takes no lock. */
  boolean isOverdue() {
    return eventful && System.nanoTime() - eventNanos > intervalNanos(true, costNanos) + SECOND;
  }

  /** Adds the collections since its snapshot to the state file, with neither heap nor a wait. */
  void addCounts() {
    Totals before = inFile;
    try {
      if (file != null && before != null) {
        file.addCounts(
            (System.nanoTime() - before.nanos()) / 1_000_000,
            totals.pausedMillis() - before.pausedMillis(),
            totals.fullCollections() - before.fullCollections());
      }
    } catch (IOException unwritable) {
      // The next snapshot meets the same fault, and has the heap to word it.
    }
  }

  /** Returns the snapshot, also if it could not be written. If this throws, one is still due. */
  synchronized Snapshot publish() {
    published = true;
    lastNanos = System.nanoTime();
    long cpuBefore = threads.getCurrentThreadCpuTime();
    boolean wasEventful = eventful;
    eventful = false;
    try {
      Snapshot snapshot = snapshots.get();
      Totals now = new Totals(System.nanoTime(), totals.pausedMillis(), totals.fullCollections());
      double waitedMillis = snapshot.pacing().waitedMillis() + snapshot.pacing().wouldWaitMillis();
      waitsGrow = waitedMillis > lastWaitedMillis;
      lastWaitedMillis = waitedMillis;
      if (file != null && !closed) {
        write(file, snapshot, now);
      }
      long cost = threads.getCurrentThreadCpuTime() - cpuBefore;
      costNanos = Math.min(cost, lastCostNanos);
      lastCostNanos = cost;
      return snapshot;
    } catch (RuntimeException | Error fault) {
      eventful = wasEventful || Faults.isFullHeap(fault);
      throw fault;
    }
  }

  private void write(StateFile state, Snapshot snapshot, Totals now) {
    String report = JsonReport.render(snapshot);
    Totals before = inFile;
    // The counts since the old snapshot must not be added to the new one.
    inFile = null;
    try {
      state.publish(report);
      before = now;
      words.setStateFile(state.path().toString());
    } catch (IOException e) {
      faults.add(
          "state-dir",
          "cannot keep a state file in "
              + state.path().getParent()
              + " ("
              + Faults.reason(e)
              + "); pacing goes on. Choose another state-dir, or none");
    } finally {
      inFile = before;
    }
  }

  synchronized void close() {
    closed = true;
    try {
      if (file != null) {
        file.delete();
      }
    } catch (IOException stuck) {
      // A later start prunes it.
    }
  }
}
