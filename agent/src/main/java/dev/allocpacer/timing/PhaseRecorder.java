package dev.allocpacer.timing;

import dev.allocpacer.snapshot.Phase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The phase tree of one JVM: the collector's phases, then pacing, then the agent's own work.
 *
 * <p>{@link #waited}, {@link #ticked} and {@link #rewrote} neither allocate nor block. Everything
 * else takes this object's lock, which the controller and application threads never need.
 */
public final class PhaseRecorder {
  /** The name to {@link #track} start-up under. */
  public static final String START_UP = "Agent Start-up";

  /** The name to {@link #track} the making of a snapshot or a report under. */
  public static final String REPORT = "Agent Report";

  /**
   * Bounds the tree whatever names a future JVM sends. Real trees have up to about half as many.
   */
  static final int MAX_PHASES = 256;

  private final Map<String, PhaseNode> collectorRoots = new LinkedHashMap<>();
  private final Map<String, PhaseNode> agentRoots = new LinkedHashMap<>();

  @SuppressWarnings("ThreadLocalUsage") // One recorder to an agent, and each use is removed.
  private final ThreadLocal<Tracker> current = new ThreadLocal<>();

  private final Samples pacing = Samples.compact();
  private final Samples ticks = Samples.lockFree();
  private final Samples rewrites = Samples.lockFree();
  private final AtomicLong waitedInCycleNanos = new AtomicLong();
  private int collectorPhases;
  private volatile boolean shutDown;

  /** Adds a pacing wait. The waits of all threads between two collections make one sample. */
  public void waited(long nanos) {
    if (!shutDown && nanos > 0) {
      waitedInCycleNanos.addAndGet(nanos);
    }
  }

  /** Records one tick of the controller. */
  public void ticked(long nanos) {
    if (!shutDown) {
      ticks.add(nanos);
    }
  }

  /** Records the rewriting of one class. */
  public void rewrote(long nanos) {
    if (!shutDown) {
      rewrites.add(nanos);
    }
  }

  /** Times the agent's own work until the tracker is closed, on the same thread. */
  public Tracker track(String name) {
    return track(name, System.nanoTime());
  }

  /** Times work that began at an earlier reading of {@link System#nanoTime}. */
  public synchronized Tracker track(String name, long startNanos) {
    Tracker parent = current.get();
    Map<String, PhaseNode> siblings = parent == null ? agentRoots : parent.phase.children;
    PhaseNode phase = siblings.get(name);
    if (phase == null) {
      phase = new PhaseNode(parent == null ? null : parent.phase, name, Recurrence.AGGREGATED);
      siblings.put(name, phase);
    }
    Tracker tracker = new Tracker(this, parent, phase, startNanos);
    current.set(tracker);
    return tracker;
  }

  synchronized void leave(Tracker tracker) {
    record(tracker.phase, System.nanoTime() - tracker.startNanos);
    if (tracker.parent == null) {
      // Anything left on an application's thread would keep our class loader after a detach.
      current.remove();
    } else {
      current.set(tracker.parent);
    }
  }

  /**
   * Finds or adds one of the collector's phases. Siblings are listed in the order of their adding.
   *
   * @param parent null for a root
   * @return null if the phase is new and the tree is full
   */
  public synchronized @Nullable PhaseNode phase(
      @Nullable PhaseNode parent, String name, Recurrence recurrence) {
    Map<String, PhaseNode> siblings = parent == null ? collectorRoots : parent.children;
    PhaseNode phase = siblings.get(name);
    if (phase == null && collectorPhases < MAX_PHASES) {
      collectorPhases++;
      phase = new PhaseNode(parent, name, recurrence);
      siblings.put(name, phase);
    }
    return phase;
  }

  /** Records a sample that needs no adding up. */
  public synchronized void record(PhaseNode phase, long nanos) {
    if (!shutDown) {
      phase.add(nanos);
    }
  }

  /**
   * Records several occurrences of which only the sum and the last are known. All of them count in
   * the total and the mean, but only the last in the percentiles.
   */
  public synchronized void recordSeveral(
      PhaseNode phase, long occurrences, long sumNanos, long lastNanos) {
    if (!shutDown) {
      phase.add(lastNanos);
      phase.addUntimed(occurrences - 1, sumNanos - lastNanos);
    }
  }

  /** Begins gathering the times of one collection. */
  public Cycle beginCycle() {
    return new Cycle(this);
  }

  synchronized void recordCycle(
      Map<PhaseNode, Long> nanosByPhase, Map<PhaseNode, Map<Integer, Long>> nanosByWorker) {
    if (!shutDown) {
      nanosByPhase.forEach(PhaseNode::add);
      nanosByWorker.forEach((phase, workers) -> phase.addWorkers(workers.values()));
    }
  }

  /** Makes one sample of the pacing waits since the last collection ended, if there were any. */
  public synchronized void collectionEnded() {
    long nanos = shutDown ? 0 : waitedInCycleNanos.getAndSet(0);
    if (nanos > 0) {
      pacing.add(nanos);
    }
  }

  /** Ignores everything from now on. What was recorded can still be read. */
  public synchronized void shutDown() {
    shutDown = true;
  }

  /** Returns the phases that have occurred, in tree order. */
  public synchronized List<Phase> phases() {
    List<Phase> rows = new ArrayList<>();
    collectorRoots.values().forEach(root -> root.appendRows(rows));
    long unfinishedNanos = waitedInCycleNanos.get();
    appendRoot(rows, "Pacing", unfinishedNanos > 0 ? pacing.plus(unfinishedNanos) : pacing);
    agentRoots.values().forEach(root -> root.appendRows(rows));
    appendRoot(rows, "Agent Rewriting", rewrites);
    appendRoot(rows, "Agent Controller Tick", ticks);
    return List.copyOf(rows);
  }

  private static void appendRoot(List<Phase> rows, String name, Samples samples) {
    if (samples.count() > 0) {
      rows.add(new PhaseNode(null, name, Recurrence.AGGREGATED).rowOf(samples));
    }
  }
}
