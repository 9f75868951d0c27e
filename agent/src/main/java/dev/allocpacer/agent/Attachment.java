package dev.allocpacer.agent;

import dev.allocpacer.advice.RouteAdvice;
import dev.allocpacer.agent.LifeCycle.State;
import dev.allocpacer.agent.StartSteps.Step;
import dev.allocpacer.config.Options;
import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.rewrite.Hooks;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One agent in one JVM. It owns the parts, and takes them through the {@link LifeCycle}. */
final class Attachment implements Rewriter.Owner, StartSteps.Performer {
  /** A JVM that is stalling can take this long over a start or a stop. */
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private final Options options;
  private final Instrumentation inst;
  private final long startNanos;
  private final LifeCycle life = new LifeCycle();
  private final StartSteps steps = new StartSteps(life, this);
  private final Stderr stderr = new Stderr();
  private final StartLines lines = new StartLines(stderr);
  private final Log log;
  private final RewriteTimes rewriteTimes = new RewriteTimes();
  private final Hooks hooks;
  private final StartReserve startReserve;
  private final HeapReserve reserve = new HeapReserve();
  private final Commands commands = new Commands(this, life);
  private final CommandThread commandThread = new CommandThread(this, life, commands, reserve);
  private final ShutdownHook shutdownHook = new ShutdownHook(this, reserve);
  private final Rewriter rewriter;
  private final PacingStart pacingStart = new PacingStart();
  private final WarmUp warmUp;

  /** The thread that goes on to run {@code main}; null after an attach. */
  private final @Nullable Thread mainThread;

  /** The command thread writes it before the state PACING. */
  private volatile @Nullable Wiring wiring;

  private volatile @Nullable Outputs outputs;

  Attachment(
      Options options,
      Settings settings,
      Instrumentation inst,
      boolean attached,
      long startNanos,
      StartReserve startReserve) {
    this.startReserve = startReserve;
    this.options = options;
    this.inst = inst;
    this.startNanos = startNanos;
    this.mainThread = attached ? null : Thread.currentThread();
    this.log = new Log(Log.Level.named(settings.log()), lines);
    this.hooks = new Hooks(inst, settings, log, rewriteTimes);
    this.warmUp = new WarmUp(hooks, log);
    this.rewriter = new Rewriter(hooks, pacingStart, this);
    if (settings.reports().isEmpty()) {
      reserve.close();
    }
  }

  /** The part of the start that comes before {@code main}. */
  void load() {
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    try {
      reserve.guardMain();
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
    boolean paces = steps.run(Step.PACER);
    String failure = awaitLoad();
    if (failure != null) {
      abandon(failure);
    } else if (!paces || !steps.run(Step.RECORDERS)) {
      abandon("the heap had no room for the agent's start");
    } else if (life.advanceTo(State.PACING) && !life.jvmExits() && steps.run(Step.LISTENERS)) {
      life.advanceTo(State.SERVING);
    }
  }

  /** The state has been published once, which was the last of the start's class loading. */
  void notePolled() {
    startReserve.end();
  }

  @Override
  public void perform(Step step) {
    switch (step) {
      case PACER -> startPacing();
      case RECORDERS -> startRecording();
      case LISTENERS -> startListening();
    }
  }

  private void startPacing() {
    Collector collector = Collector.detect();
    if (collector == Collector.OTHER) {
      life.fail("this collector is not supported; use G1, ZGC, Shenandoah, Parallel or Serial");
      return;
    }
    if (rewriter.getState() == Thread.State.NEW) {
      rewriter.start();
    }
    Wiring halfStarted = wiring;
    if (halfStarted != null) {
      halfStarted.stopPacing();
    }
    Wiring parts = new Wiring(options, collector, hooks, log);
    wiring = parts;
    parts.preparePacing();
    warmUp.end();
    parts.startPacing();
    pacingStart.end();
  }

  private void startRecording() {
    Wiring parts = wiring();
    parts.startRecording(inst, rewriteTimes, startNanos);
    if (!life.jvmExits()) {
      reserve.renew();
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
    if (mainThread != null) {
      MainsFirstLines.await(mainThread, () -> life.jvmExits() || life.hasReached(State.ENDED));
    } else if (outputs().stateFile().isEmpty()) {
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
      files = new Outputs(wiring(), stderr, log);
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
    if (ready
        && rewriter.awaitFirstHooks(Duration.ofNanos(deadline - System.nanoTime()))
        && FreeHeap.awaitRoom(Duration.ofNanos(deadline - System.nanoTime()))) {
      return commands.published(lines.kept());
    }
    return new Reply(Reply.DONE, List.of("the JVM is slow; the agent is still starting"), "");
  }

  Reply detach() {
    if (!life.advanceTo(State.ENDED)) {
      return Reply.refusal(Reply.FAILED, "the agent has already stopped");
    }
    try {
      reserve.close();
      return stopAndReport();
    } finally {
      dismantle();
    }
  }

  /** At the JVM's exit classes need no restoring, and exporters serve to the last. */
  void exit() {
    life.noteJvmExit();
    if (life.await(State.PACING, PATIENCE) && life.advanceTo(State.ENDED)) {
      stopAndReport();
    } else {
      // A detach or a failed start has something left to write.
      commandThread.awaitEnd(PATIENCE);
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
    List<String> outcomes = outputs().finish(last);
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
    steps.awaitRoom();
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
    startReserve.end();
    Outputs files;
    synchronized (this) {
      files = outputs;
    }
    Wiring parts = wiring;
    if (parts != null) {
      attempt(parts::stopExporting);
    }
    if (files != null) {
      attempt(files::removeStateFile);
    }
    attempt(() -> rewriter.restoreClasses(PATIENCE));
    attempt(shutdownHook::remove);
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
  public void rewritingFailed(Throwable fault) {
    Wiring parts = wiring;
    if (!life.jvmExits() && parts != null) {
      parts.fail("rewriting the loaded classes", fault);
    }
  }
}
