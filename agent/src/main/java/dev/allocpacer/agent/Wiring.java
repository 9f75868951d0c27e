package dev.allocpacer.agent;

import dev.allocpacer.config.OnSpiral;
import dev.allocpacer.config.Options;
import dev.allocpacer.config.Settings;
import dev.allocpacer.diagnosis.Diagnoser;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.events.GcEvents;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.leak.JvmProbes;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.metrics.Exporters;
import dev.allocpacer.pacing.Pacer;
import dev.allocpacer.pacing.PacerView;
import dev.allocpacer.pacing.signal.PacerEvents;
import dev.allocpacer.rewrite.Hooks;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.StateFile;
import dev.allocpacer.timing.PhaseRecorder;
import dev.allocpacer.timing.Tracker;
import dev.allocpacer.watch.Watch;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts that are built after {@code main} has begun, and how they are connected. */
final class Wiring implements PacerEvents {
  /** What takes time to find out is left alone while the JVM is younger than this. */
  private static final long START_MILLIS = 1000;

  private final Collector collector;
  private final Hooks hooks;
  private final Watchdog watchdog;
  private final LastWords words;
  private final Log log;
  private final DiskFaults diskFaults;
  private final Pacer pacer;
  private final RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();

  private Options options;
  private @Nullable Tracker startUp;
  private boolean watchStarted;
  private volatile Settings settings;
  private volatile @Nullable Jvm jvm;
  private volatile @Nullable PhaseRecorder recorder;
  private volatile @Nullable GcEvents gcEvents;
  private volatile @Nullable Exporters exporters;
  private volatile @Nullable Watch watch;

  private volatile @Nullable Publisher publisher;

  Wiring(
      Options options,
      Collector collector,
      Hooks hooks,
      Watchdog watchdog,
      LastWords words,
      Log log) {
    this.options = options;
    this.settings = options.settings();
    this.collector = collector;
    this.hooks = hooks;
    this.watchdog = watchdog;
    this.words = words;
    this.log = log;
    this.diskFaults = new DiskFaults(log);
    this.pacer = new Pacer(settings, log, collector, this);
  }

  void preparePacing() {
    pacer.prepare();
  }

  void startPacing() {
    pacer.start();
  }

  /** After a failure it may be called again, like the two steps that follow. */
  void startRecording(Instrumentation inst, RewriteTimes rewriteTimes, long startNanos) {
    PhaseRecorder phases = recorder;
    if (phases == null) {
      phases = new PhaseRecorder();
      rewriteTimes.sendTo(phases);
      startUp = phases.track(PhaseRecorder.START_UP, startNanos);
      recorder = phases;
    }
    GcEvents events = gcEvents;
    if (events == null) {
      events =
          new GcEvents(inst, collector, settings.detailedPhases(), phases, log, this::noteTrouble);
      gcEvents = events;
    }
    events.start();
    watchdog.silenceInFullHeap(events);
    if (watch == null) {
      Supplier<JvmProbes> probes =
          () -> new JvmProbes(inst, hooks::retransform, settings.exclude(), log);
      watch = new Watch(pacer.evidence(), probes, collector, this::snapshot, this::noteEvent, log);
    }
  }

  void startExporting(Instrumentation inst) {
    if (exporters == null) {
      exporters = Exporters.start(settings, inst, this::snapshot, this::set, pacer::onWait, log);
    }
  }

  /** These parts make the JDK read system properties for good, so main's first lines come first. */
  void startListening() {
    if (!watchStarted) {
      Objects.requireNonNull(watch).start();
      watchStarted = true;
    }
    Exporters running = exporters;
    if (running != null) {
      running.listen();
    }
  }

  void startFlightRecorder() {
    Objects.requireNonNull(gcEvents).startFlightRecorder();
  }

  boolean exitsOnSpiral() {
    return settings.onSpiral() != OnSpiral.LOG;
  }

  void noteStarted() {
    Objects.requireNonNull(startUp).close();
  }

  Reports reports(Stderr stderr) {
    return new Reports(settings.reports(), jvm(), stderr, diskFaults);
  }

  @Nullable StateFile stateFile() {
    Path folder = settings.stateDir();
    return folder == null ? null : new StateFile(folder, jvm().pid(), jvm().startEpochMillis());
  }

  Publisher publisher(@Nullable StateFile file) {
    Publisher made = new Publisher(file, this::snapshot, words, diskFaults);
    publisher = made;
    watchdog.keepCountsIn(made);
    return made;
  }

  /** Applies all of the changes, or none and throws {@link IllegalArgumentException}. */
  synchronized void set(List<String> changes) {
    Options changed = options.with(changes);
    Settings next = changed.settings();
    watchdog.configure(next);
    pacer.reconfigure(next);
    log.setLevel(Log.Level.named(next.log()));
    options = changed;
    settings = next;
    noteEvent();
    log.info("set " + String.join(",", changes));
  }

  void fail(String what, Throwable fault) {
    pacer.fail(what, fault);
  }

  @Override
  public void ticked(long nanos) {
    PhaseRecorder phases = recorder;
    if (phases != null) {
      phases.ticked(nanos);
    }
  }

  @Override
  public void waited(long nanos) {
    PhaseRecorder phases = recorder;
    if (phases != null) {
      phases.waited(nanos);
    }
    noteEvent();
  }

  private void noteTrouble() {
    noteEvent();
    pacer.noteTrouble();
    watchdog.noteTrouble();
  }

  private void noteEvent() {
    Publisher state = publisher;
    if (state != null) {
      state.noteEvent();
    }
  }

  @SuppressWarnings("try")
  Snapshot snapshot() {
    PhaseRecorder phases = Objects.requireNonNull(recorder);
    try (Tracker unused = phases.track(PhaseRecorder.REPORT)) {
      Settings now = settings;
      PacerView view = pacer.view();
      GcEvents events = Objects.requireNonNull(gcEvents);
      Watch watching = Objects.requireNonNull(watch);
      List<String> notes = new ArrayList<>(view.notes());
      notes.addAll(events.notes());
      notes.addAll(diskFaults.notes());
      long uptimeMillis = runtime.getUptime();
      Snapshot seen =
          new Snapshot(
              (uptimeMillis < START_MILLIS ? jvm() : jvmWithMemoryLimit())
                  .withResident(Watch.residentBytes()),
              uptimeMillis,
              now.mode().name().toLowerCase(Locale.ROOT),
              now.policy().name().toLowerCase(Locale.ROOT),
              collector.label(),
              now.maxDelay().toNanos() / 1e6,
              Diagnosis.PENDING,
              view.status(),
              view.pacing(),
              view.allocators(),
              view.routes(),
              pacer.evidence().largestTasks(),
              watching.leak(),
              view.lightDelay(),
              view.taskMemory(),
              view.directMemory(),
              watching.nativeMemory(uptimeMillis),
              view.forecasts(),
              view.episodes(),
              view.timeline(),
              events.trouble(),
              phases.phases(),
              hooks.counts(),
              List.copyOf(notes));
      Snapshot judged = seen.with(Diagnoser.diagnose(seen));
      words.update(judged);
      return judged;
    }
  }

  /** Flushes the collections in flight. Nothing is recorded afterwards. */
  void stopRecording() {
    Watch watching = watch;
    if (watching != null) {
      watching.stop();
    }
    GcEvents events = gcEvents;
    if (events != null) {
      events.stop();
    }
    PhaseRecorder phases = recorder;
    if (phases != null) {
      phases.shutDown();
    }
  }

  /**
   * Takes the probes of a search for a leak out of the code. Waits for as long as the heap is full.
   */
  void removeProbes() {
    Watch watching = watch;
    if (watching != null) {
      watching.removeProbes();
    }
  }

  void stopPacing() {
    pacer.stop();
  }

  void stopExporting() {
    Exporters running = exporters;
    exporters = null;
    if (running != null) {
      running.close();
    }
  }

  private Jvm jvmWithMemoryLimit() {
    Jvm known = jvm();
    // A class of the JDK that fails to initialise in a full heap stays unusable.
    if (known.memoryLimitBytes() == null && FreeMemory.ofThisJvm().hasRoom()) {
      known = known.withMemoryLimit(ThisJvm.memoryLimitBytes());
      jvm = known;
    }
    return known;
  }

  /** Described on first use, so that it does not delay the start of pacing. */
  private Jvm jvm() {
    Jvm known = jvm;
    if (known == null) {
      known = ThisJvm.describe();
      jvm = known;
    }
    return known;
  }
}
