package dev.allocpacer.metrics;

import static dev.allocpacer.metrics.Readings.Meter.counter;
import static dev.allocpacer.metrics.Readings.Meter.gauge;
import static dev.allocpacer.metrics.Readings.Meter.timeGauge;
import static dev.allocpacer.metrics.Readings.Meter.timer;

import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.metrics.Readings.Meter;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Rewriting;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.snapshot.Waits;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Declares every meter, and reads them all from one snapshot. A released name never changes. */
final class Meters {
  static final int MOST_PHASES = 64;

  private static final String BYTES = "bytes";
  private static final String BYTES_PER_SECOND = "bytes_per_second";

  private final Supplier<Snapshot> snapshots;
  private final Set<String> phaseIds = new HashSet<>();

  /** Made on first use, so that a JVM that exports nothing does not load its class. */
  private @Nullable NamedMeters named;

  Meters(Supplier<Snapshot> snapshots) {
    this.snapshots = snapshots;
  }

  synchronized Map<List<String>, double[]> read() {
    Snapshot snapshot = snapshots.get();
    Readings readings = new Readings();
    addStatus(readings, snapshot.status());
    addChoice(
        readings,
        gauge("mode", "", "1 for the mode in force"),
        snapshot.mode(),
        List.of("pace", "observe", "off"));
    addWaits(readings, snapshot.pacing());
    if (named == null) {
      named = new NamedMeters();
    }
    named.addAllocators(readings, snapshot.allocators());
    named.addRoutes(readings, snapshot.routes());
    named.addLeak(readings, snapshot);
    addDiagnosis(readings, snapshot);
    addGrowth(readings, snapshot);
    addLightDelay(readings, "true", snapshot.lightDelay().paced());
    addLightDelay(readings, "false", snapshot.lightDelay().unpaced());
    addPhases(readings, snapshot.phases());
    addTrouble(readings, snapshot.trouble());
    addDirectMemory(readings, snapshot.directMemory());
    addRewriting(readings, snapshot.rewriting());
    return readings.values();
  }

  private static void addStatus(Readings readings, Status status) {
    addChoice(
        readings,
        gauge("state", "", "1 for the state that the agent is in"),
        status.state(),
        List.of("idle", "armed", "pacing", "stood-down", "failed"));
    readings.add(
        gauge("pressure", "", "0 when nobody waits, 1 when heavy allocators are at the floor rate"),
        status.pressure());
    readings.add(gauge("heap.used", BYTES, "Heap in use"), (double) status.usedBytes());
    readings.add(
        gauge("heap.free", BYTES, "Maximum heap less used less the collector's own reserve"),
        (double) status.freeBytes());
    readings.add(
        timeGauge("runway", "Time until the free heap is gone at the present rate"),
        orNotANumber(status.runwayMillis()));
    readings.add(
        gauge("allocation.rate", BYTES_PER_SECOND, "Allocation by the whole JVM"),
        status.allocatedBytesPerSecond());
    readings.add(
        gauge("allowance", BYTES_PER_SECOND, "The rate that heavy allocators share, while bounded"),
        orNotANumber(status.allowedBytesPerSecond()));
    readings.add(
        gauge("budget", BYTES, "What is left of the budget"), (double) status.budgetBytes());
    readings.add(gauge("tax", "", "Budget units charged per byte"), status.tax());
  }

  /** Every choice is always there, so that a query never meets a missing series. */
  private static void addChoice(Readings readings, Meter meter, String chosen, List<String> all) {
    for (String choice : all) {
      readings.add(meter, choice.equals(chosen) ? 1 : 0, meter.name(), choice);
    }
  }

  private static void addWaits(Readings readings, Waits waits) {
    Meter waited = timer("waits", "Waits that the agent imposed");
    Meter wouldWait = counter("would.wait", "seconds", "Waiting that observe mode left out");
    for (String cause : List.of("heap", "gc-overhead", "limit", "turn", "direct-memory")) {
      readings.addTimer(waited, 0, 0, "cause", cause);
      readings.add(wouldWait, 0, "cause", cause);
    }
    for (Waits.Cause cause : waits.causes()) {
      readings.addTimer(
          waited, cause.waitedMillis(), (double) cause.waits(), "cause", cause.cause());
      readings.add(wouldWait, cause.wouldWaitMillis() / 1000, "cause", cause.cause());
    }
    readings.add(
        counter("deferred.waits", "", "Waits put off because waiting was unsafe"),
        (double) waits.deferred());
  }

  private static void addDiagnosis(Readings readings, Snapshot snapshot) {
    Diagnosis diagnosis = snapshot.diagnosis();
    Meter meter = gauge("diagnosis", "", "1 for the cause of the shortages of memory so far");
    for (String cause : Diagnosis.CAUSES) {
      readings.add(meter, cause.equals(diagnosis.cause()) ? 1 : 0, "cause", cause);
    }

    readings.add(
        gauge("heap.suggested", BYTES, "The maximum heap that would cure them"),
        orNotANumber(diagnosis.suggestedMaxHeapBytes()));
    Meter errors = counter("out.of.memory.errors", "", "OutOfMemoryErrors, caught or not");
    readings.add(errors, (double) new Symptoms(snapshot).heapErrors(), "area", "heap");
    readings.add(errors, (double) snapshot.directMemory().outOfMemoryErrors(), "area", "direct");
  }

  private static void addGrowth(Readings readings, Snapshot snapshot) {
    Leak leak = snapshot.leak();
    readings.add(
        gauge("leak.rate", BYTES_PER_SECOND, "Growth of the live data during a leak"),
        leak.growing() ? leak.bytesPerSecond() : 0);
    readings.add(
        timeGauge("leak.time.left", "Time until a leak has filled the heap"),
        orNotANumber(leak.millisUntilFull()));
    readings.add(
        gauge("resident", BYTES, "Physical memory of the process"),
        orNotANumber(snapshot.jvm().residentBytes()));
    readings.add(
        gauge(
            "native", BYTES, "Resident memory outside the heap, direct buffers, classes and code"),
        (double) snapshot.nativeMemory().usedBytes());
    readings.add(
        gauge("memory.limit", BYTES, "The container's limit, or else the machine's memory"),
        orNotANumber(snapshot.jvm().memoryLimitBytes()));
  }

  private static void addLightDelay(Readings readings, String paced, LightDelay.Delays delays) {
    boolean known = delays.count() > 0;
    readings.add(
        timeGauge("light.delay.median", "Median delay of light work under pressure"),
        known ? delays.p50Millis() : Double.NaN,
        "paced",
        paced);
    readings.add(
        timeGauge("light.delay.tail", "Its 99th percentile"),
        known ? delays.p99Millis() : Double.NaN,
        "paced",
        paced);
  }

  /** The top two levels of the tree. Those below are for the report. */
  private void addPhases(Readings readings, List<Phase> phases) {
    Meter meter = timer("phases", "Time in a phase of the collector or of the agent");
    for (Phase phase : phases) {
      if (phase.depth() <= 1 && phaseIds.size() < MOST_PHASES) {
        phaseIds.add(phase.id());
      }
      if (phaseIds.contains(phase.id())) {
        readings.addTimer(meter, phase.totalMillis(), (double) phase.count(), "phase", phase.id());
      }
    }
  }

  private static void addTrouble(Readings readings, Trouble trouble) {
    addTrouble(readings, "stall", trouble.stalls());
    addTrouble(readings, "stalled-cycle", trouble.stalledCycles());
    addTrouble(readings, "degenerated", trouble.degenerated());
    addTrouble(readings, "full", trouble.full());
    addTrouble(readings, "evacuation-failure", trouble.evacuationFailures());
  }

  private static void addTrouble(Readings readings, String type, @Nullable Long count) {
    if (count != null) {
      Meter meter = counter("gc.troubles", "", "Times that the collector fell behind");
      readings.add(meter, count.doubleValue(), "type", type);
    }
  }

  private static void addDirectMemory(Readings readings, DirectMemory direct) {
    readings.add(gauge("direct.used", BYTES, "Direct buffers in use"), (double) direct.usedBytes());
    readings.add(gauge("direct.limit", BYTES, "MaxDirectMemorySize"), (double) direct.maxBytes());
    readings.add(
        counter("direct.cleanings", "", "Collections asked for in order to free direct buffers"),
        (double) direct.cleanings());
  }

  private static void addRewriting(Readings readings, Rewriting counts) {
    readings.add(
        counter("rewritten.classes", "", "Classes given hooks"), (double) counts.classes());
    readings.add(counter("rewritten.sites", "", "Sites given hooks"), (double) counts.sites());
    readings.add(
        counter("skipped.methods", "", "Methods that had to be left without hooks"),
        (double) counts.skippedMethods());
    readings.add(
        counter("failed.classes", "", "Classes that could not be rewritten"),
        (double) counts.failedClasses());
  }

  private static double orNotANumber(@Nullable Number value) {
    return value == null ? Double.NaN : value.doubleValue();
  }
}
