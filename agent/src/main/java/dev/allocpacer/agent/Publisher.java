package dev.allocpacer.agent;

import dev.allocpacer.log.Faults;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.StateFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Keeps the state file fresh while something happens, and costs next to nothing otherwise. */
final class Publisher {
  private static final long SECOND = 1_000_000_000;

  private final StateFile file;
  private final Supplier<Snapshot> snapshots;
  private final DiskFaults faults;
  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

  private boolean published;
  private boolean closed;
  private long lastNanos;
  private long lastCostNanos;

  /** The lesser of the last two costs, since the first includes loading classes. */
  private long costNanos;

  private double lastWaitedMillis;
  private boolean waitsGrow;

  Publisher(Path folder, Jvm jvm, Supplier<Snapshot> snapshots, DiskFaults faults) {
    this.file = new StateFile(folder, jvm.pid(), jvm.startEpochMillis());
    this.snapshots = snapshots;
    this.faults = faults;
  }

  Path path() {
    return file.path();
  }

  /** At most 0.5 % of a core while eventful and 0.02 % otherwise, within bounds on staleness. */
  static long intervalNanos(boolean eventful, long costNanos) {
    return eventful
        ? Math.max(SECOND, Math.min(200 * costNanos, 5 * SECOND))
        : Math.max(5 * SECOND, Math.min(5000 * costNanos, 60 * SECOND));
  }

  synchronized boolean isDue(boolean eventful) {
    return !closed
        && (!published
            || System.nanoTime() - lastNanos >= intervalNanos(eventful || waitsGrow, costNanos));
  }

  /** Returns the report, also if it could not be written. */
  synchronized String publish() {
    published = true;
    lastNanos = System.nanoTime();
    long cpuBefore = threads.getCurrentThreadCpuTime();
    Snapshot snapshot = snapshots.get();
    double waitedMillis = snapshot.pacing().waitedMillis() + snapshot.pacing().wouldWaitMillis();
    waitsGrow = waitedMillis > lastWaitedMillis;
    lastWaitedMillis = waitedMillis;
    String report = JsonReport.render(snapshot);
    try {
      if (!closed) {
        file.publish(report);
      }
    } catch (IOException e) {
      faults.add(
          "state-dir",
          "cannot keep a state file in "
              + path().getParent()
              + " ("
              + Faults.reason(e)
              + "); pacing goes on. Choose another state-dir, or none");
    }
    long cost = threads.getCurrentThreadCpuTime() - cpuBefore;
    costNanos = Math.min(cost, lastCostNanos);
    lastCostNanos = cost;
    return report;
  }

  synchronized void close() {
    closed = true;
    try {
      file.delete();
    } catch (IOException stuck) {
      // A later start prunes it.
    }
  }
}
