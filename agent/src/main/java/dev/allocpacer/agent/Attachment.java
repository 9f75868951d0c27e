package dev.allocpacer.agent;

import dev.allocpacer.advice.RouteAdvice;
import dev.allocpacer.agent.LifeCycle.State;
import dev.allocpacer.agent.StartSteps.Step;
import dev.allocpacer.config.Options;
import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.events.GcEvents;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.log.Faults;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.rewrite.Hooks;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One agent in one JVM. It owns the parts, and takes them through the {@link LifeCycle}. */
final class Attachment implements Rewriter.Owner, StartSteps.Performer {
  /** A JVM that is stalling can take this long over a start or a stop. */
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  /** How long a forced attach waits for the hooks, which never come without room. */
  private static final Duration FORCED_PATIENCE = Duration.ofSeconds(3);

  /** How the agent comes into the JVM. */
  enum Arrival {
    AT_START,
    ATTACHED,
    /** Attached though the JVM may have no room for it. */
    FORCED
  }

  private final Options options;
  private final Instrumentation inst;
  private final Arrival arrival;
  private final long startNanos;
  private final LifeCycle life = new LifeCycle();
  private final StartSteps steps;
  private final Stderr stderr = new Stderr();
  private final StartLines lines = new StartLines(stderr);
  private final Log log;
  private final RewriteTimes rewriteTimes = new RewriteTimes();
  private final Hooks hooks;
  private final LastWords words;
  private final Commands commands = new Commands(this, life);
  private final CommandThread commandThread;
  private final Exit exit;
  private final Rewriter rewriter;
  private final PacingStart pacingStart = new PacingStart();
  private final WarmUp warmUp;

  /** The thread that goes on to run {@code main}; null after an attach. */
  private final @Nullable Thread mainThread;

  /** The command thread writes these two before the state PACING. */
  private volatile @Nullable Wiring wiring;

  private volatile @Nullable Watchdog watchdog;

  private volatile @Nullable Outputs outputs;

  Attachment(
      Options options, Settings settings, Instrumentation inst, Arrival arrival, long startNanos) {
    this.options = options;
    this.inst = inst;
    this.arrival = arrival;
    this.startNanos = startNanos;
    mainThread = arrival == Arrival.AT_START ? Thread.currentThread() : null;
    steps = new StartSteps(life, arrival == Arrival.FORCED, this);
    log = new Log(Log.Level.named(settings.log()), lines);
    words = new LastWords(settings, mainThread == null, stderr, log);
    commandThread = new CommandThread(this, life, commands);
    exit = new Exit(this, words);
    hooks = new Hooks(inst, settings, log, rewriteTimes);
    warmUp = new WarmUp(hooks, log);
    rewriter = new Rewriter(hooks, pacingStart, this);
  }

  /** The part of the start that comes before {@code main}. */
  void load() {
    exit.register(words.isReportWanted());
    try {
      if (mainThread != null) {
        pacingStart.holdScopes();
      }
      commandThread.start();
      hooks.install(mainThread == null);
    } catch (Throwable fault) {
      life.fail("could not start: " + fault);
    } finally {
      life.advanceTo(State.STARTING);
    }
    String failure = life.failure();
    if (failure != null && commandThread.getState() == Thread.State.NEW) {
      abandon(failure);
    }
  }

  /**
   * The rest, on the command thread. Nothing that can wait comes before pacing: once heavy
   * allocators have filled the heap, this thread stalls with everybody else.
   */
  void finishStart() {
    // It mostly sleeps, so it runs beside the building of the pacer.
    warmUp.start();
    boolean paces = steps.run(Step.WATCHDOG) && life.failure() == null && steps.run(Step.PACER);
    String failure = awaitLoad();
    if (failure != null) {
      abandon(failure);
    } else if (!paces || !steps.run(Step.RECORDERS)) {
      abandon("there was no room for the agent's start");
    } else if (life.advanceTo(State.PACING)) {
      if (mainThread != null) {
        MainsFirstLines.await(mainThread, life);
      }
      if (runLate(Step.FILES) && runLate(Step.FLIGHT_RECORDER) && runLate(Step.FIRST_STATE)) {
        life.advanceTo(State.SERVING);
      }
    }
  }

  /** A JVM that exits needs no more of the start than its report does. */
  private boolean runLate(Step step) {
    return !life.jvmExits() && steps.run(step);
  }

  @Override
  public void perform(Step step) {
    switch (step) {
      case WATCHDOG -> startWatchdog();
      case PACER -> startPacing();
      case RECORDERS -> startRecording();
      case FILES -> startListening();
      case FLIGHT_RECORDER -> startFlightRecorder();
      case FIRST_STATE -> publishFirstState();
    }
  }

  @Override
  public void watchHeap(FreeMemory memory) {
    words.noteHeapFull(memory.isHeapExhausted());
  }

  private void startWatchdog() {
    Collector collector = Collector.detect();
    if (collector == Collector.OTHER) {
      life.fail("this collector is not supported; use G1, ZGC, Shenandoah, Parallel or Serial");
    } else {
      exit.prepareForFullHeap(FreeMemory.ofThisJvm());
      Watchdog made = new Watchdog(options.settings(), collector, words, exit);
      made.start();
      watchdog = made;
    }
  }

  private void startPacing() {
    if (rewriter.getState() == Thread.State.NEW) {
      rewriter.start();
    }
    Wiring halfStarted = wiring;
    if (halfStarted != null) {
      halfStarted.stopPacing();
    }
    Wiring parts =
        new Wiring(
            options, Collector.detect(), hooks, Objects.requireNonNull(watchdog), words, log);
    wiring = parts;
    parts.preparePacing();
    warmUp.end();
    if (mainThread != null) {
      // Whoever waits for the pacer's start needs the hooks too.
      rewriter.awaitFirstHooksWhileThereIsRoom();
    }
    parts.startPacing();
    pacingStart.end();
  }

  private void startRecording() {
    if (mainThread == null || StartSteps.heapFillsQuickly()) {
      GcEvents.prepareNotifications();
    }
    Wiring parts = wiring();
    parts.startRecording(inst, rewriteTimes, startNanos);
    if (!life.jvmExits()) {
      parts.startExporting(inst);
      new AgentProperties(inst).set(Request.RUNNING_PROPERTY, "");
    }
    String warning = options.warning();
    if (warning != null) {
      log.warn(warning);
    }
    parts.noteStarted();
  }

  private void startListening() {
    GcEvents.prepareNotifications();
    if (mainThread == null && outputs().stateFile().isEmpty()) {
      AgentProperties.prepareReading();
    }
    synchronized (this) {
      // With this lock, a detach removes the property either after this or instead of it.
      if (!life.jvmExits() && !life.hasReached(State.ENDED)) {
        new AgentProperties(inst).set(Request.RUNNING_PROPERTY, outputs().stateFile());
        wiring().startListening();
      }
    }
  }

  private void startFlightRecorder() {
    if (!life.jvmExits()) {
      wiring().startFlightRecorder();
    }
  }

  private void publishFirstState() {
    Outputs files = outputs();
    try {
      if (!life.jvmExits() && files.publisher().isDue()) {
        files.publisher().publish();
      }
    } catch (RuntimeException | LinkageError fault) {
      if (Faults.isFullHeap(fault)) {
        throw fault;
      }
      files.warnOnce(fault);
    }
  }

  /** Waits for {@link #load}, and returns why the agent has failed if it has. */
  private @Nullable String awaitLoad() {
    life.await(State.STARTING, PATIENCE);
    return life.failure();
  }

  Wiring wiring() {
    return Objects.requireNonNull(wiring);
  }

  /** Made on first use, because even finding the pid makes the JDK read properties for good. */
  synchronized Outputs outputs() {
    Outputs files = outputs;
    if (files == null) {
      files = new Outputs(wiring(), words, stderr, log);
      outputs = files;
    }
    return files;
  }

  void awaitPacer() {
    pacingStart.await();
  }

  void awaitRecorders() {
    life.await(State.PACING, PATIENCE);
  }

  /** Waits until the agent is in force, and tells the operator how it went. */
  Reply awaitStart() {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    boolean ready = life.await(State.SERVING, PATIENCE);
    String failure = life.failure();
    if (failure != null) {
      return Reply.refusal(Reply.FAILED, failure);
    }
    if (ready && arrival == Arrival.FORCED) {
      List<String> said = new ArrayList<>(lines.kept());
      if (!rewriter.awaitFirstHooks(FORCED_PATIENCE)) {
        said.add("the JVM is too full to rewrite classes, so nobody waits until it has room");
      }
      return commands.published(said);
    } else if (ready
        && rewriter.awaitFirstHooks(Duration.ofNanos(deadline - System.nanoTime()))
        && FreeMemory.ofThisJvm().awaitRoom(Duration.ofNanos(deadline - System.nanoTime()))) {
      return commands.published(lines.kept());
    }
    return new Reply(Reply.DONE, List.of("the JVM is slow; the agent is still starting"), "");
  }

  Reply detach() {
    if (!life.advanceTo(State.ENDED)) {
      return Reply.refusal(Reply.FAILED, "the agent has already stopped");
    }
    try {
      return stopAndReport();
    } finally {
      dismantle();
    }
  }

  /** At the JVM's exit classes need no restoring, and exporters serve to the last. */
  void exit() {
    life.noteJvmExit();
    if (!life.await(State.PACING, PATIENCE) || !life.advanceTo(State.ENDED)) {
      // A detach or a failed start has something left to write.
      commandThread.awaitEnd(PATIENCE);
    } else if (FreeMemory.ofThisJvm().mayTry()) {
      stopAndReport();
    } else {
      words.sayFirstLines();
    }
  }

  /** Writes the reports of a JVM in a spiral, whose state file stays. False if the heap is full. */
  boolean tryToReport() {
    try {
      if (!life.hasReached(State.PACING) || !FreeMemory.ofThisJvm().mayTry()) {
        return false;
      }
      Snapshot last = wiring().snapshot();
      words.sayLastSpiral();
      outputs().writeReports(last);
      return true;
    } catch (RuntimeException | Error fault) {
      if (Faults.isFullHeap(fault)) {
        return false;
      }
      throw fault;
    }
  }

  private Reply stopAndReport() {
    Wiring parts = wiring();
    try {
      parts.stopRecording();
    } finally {
      parts.stopPacing();
    }
    Snapshot last = parts.snapshot();
    List<String> outcomes = outputs().writeReports(last);
    // If the reports could not be written, the state file stays.
    outputs().publisher().close();
    return new Reply(Reply.DONE, outcomes, life.jvmExits() ? "" : JsonReport.render(last));
  }

  void reportFailed(Throwable fault) {
    Outputs files = outputs;
    String state = files == null || !life.hasReached(State.SERVING) ? "" : files.stateFile();
    log.warn(
        "could not write the report: "
            + fault
            + (state.isEmpty() ? "" : "; the report command reads " + state));
  }

  /** Takes a fault of the command thread, which may have struck in a heap that is still full. */
  void failed(Throwable fault) {
    if (watchdog != null) {
      steps.awaitRoom(false);
    }
    abandon((life.hasReached(State.SERVING) ? "failed: " : "could not start: ") + fault);
  }

  /** Fails open: says why in one line, and leaves the JVM as if the agent had never come. */
  private void abandon(String why) {
    awaitLoad();
    life.fail(why);
    life.advanceTo(State.ENDED);
    attempt(warmUp::end);
    pacingStart.end();
    log.warn(why.concat(Agent.UNPACED));
    log.setLevel(Log.Level.OFF);
    Wiring parts = wiring;
    if (parts != null) {
      attempt(parts::stopPacing);
      attempt(parts::stopRecording);
    }
    dismantle();
  }

  private void dismantle() {
    Watchdog watching = watchdog;
    if (watching != null) {
      watching.end();
    }
    Outputs files;
    synchronized (this) {
      files = outputs;
    }
    Wiring parts = wiring;
    if (parts != null) {
      attempt(parts::stopExporting);
    }
    if (files != null) {
      attempt(files.publisher()::close);
    }
    attempt(() -> rewriter.restoreClasses(PATIENCE));
    attempt(exit::remove);
    attempt(() -> new AgentProperties(inst).remove(Request.RUNNING_PROPERTY));
    commandThread.retire();
  }

  /** One part that will not stop must not keep the others running. */
  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (Throwable fault) {
      log.warn("could not stop cleanly: " + fault);
      log.setLevel(Log.Level.OFF);
    }
  }

  @Override
  public boolean wantsHooks() {
    return awaitLoad() == null && !life.jvmExits();
  }

  @Override
  public Adviser newAdviser() {
    Settings settings = options.settings();
    RouteAdvice advice = new RouteAdvice(inst, hooks, settings.exclude(), log);
    return new Adviser(advice, Adviser.goesByRoutes(settings) ? null : mainThread);
  }

  @Override
  public void removeProbes() {
    Wiring parts = wiring;
    if (parts != null) {
      parts.removeProbes();
    }
  }

  @Override
  public void rewritingFailed(Throwable fault) {
    Wiring parts = wiring;
    if (!life.jvmExits() && parts != null) {
      parts.fail("rewriting the loaded classes", fault);
    }
  }
}
