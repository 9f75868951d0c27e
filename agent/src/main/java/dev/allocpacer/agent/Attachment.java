package dev.allocpacer.agent;

import dev.allocpacer.config.Options;
import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.rewrite.Hooks;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Mailbox;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import dev.allocpacer.timing.PhaseRecorder;
import dev.allocpacer.timing.Tracker;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The life of one agent, from its load to the JVM's exit or a detach. */
final class Attachment implements Rewriter.Owner {
  /** Rewriting a large application that is stalling can take this long. */
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private final Options options;
  private final Instrumentation inst;
  private final long startNanos;
  private final boolean reportsWanted;
  private final Stderr stderr = new Stderr();
  private final StartLines lines = new StartLines(stderr);
  private final Log log;
  private final RewriteTimes rewriteTimes = new RewriteTimes();
  private final Hooks hooks;
  private final ControlThread control = new ControlThread(this);
  private final HeapReserve reserve = new HeapReserve();
  private final ShutdownHook shutdownHook = new ShutdownHook(this, reserve);
  private final Rewriter rewriter;
  private final PacingStart pacingStart = new PacingStart();
  private final WarmUp warmUp;
  private final CountDownLatch started = new CountDownLatch(1);

  private volatile @Nullable Wiring wiring;
  private volatile @Nullable Reports reports;
  private volatile @Nullable Publisher publisher;
  private volatile @Nullable Mailbox mailbox;
  private volatile @Nullable String failure;
  private volatile boolean exiting;
  private volatile boolean ended;

  Attachment(Options options, Settings settings, Instrumentation inst, long startNanos) {
    this.options = options;
    this.inst = inst;
    this.startNanos = startNanos;
    this.log = new Log(Log.Level.named(settings.log()), lines);
    this.reportsWanted = !settings.reports().isEmpty();
    this.hooks = new Hooks(inst, settings, log, rewriteTimes);
    this.warmUp = new WarmUp(hooks, log);
    this.rewriter = new Rewriter(hooks, pacingStart, this);
  }

  /** The part of the start that comes before {@code main}. */
  synchronized void begin(boolean attached) {
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    try {
      if (reportsWanted) {
        reserve.guardMain();
      } else {
        reserve.close();
      }
      if (!attached) {
        pacingStart.holdScopes();
      }
      control.start();
      hooks.install(attached);
    } catch (Throwable fault) {
      failure = "could not start: " + fault;
      if (!control.isAlive()) {
        abandon(failure);
        started.countDown();
      }
    }
  }

  /**
   * The rest, on the control thread. Nothing that can wait comes before pacing: once heavy
   * allocators have filled the heap, this thread stalls with everybody else.
   */
  void finishStart() {
    try {
      // It mostly sleeps, so it runs beside the building of the pacer.
      warmUp.start();
      Collector collector = Collector.detect();
      if (collector == Collector.OTHER) {
        abandon("this collector is not supported; use G1, ZGC, Shenandoah, Parallel or Serial");
        return;
      }
      rewriter.start();
      Wiring parts = new Wiring(options, collector, hooks, log);
      wiring = parts;
      parts.preparePacing();
      warmUp.end();
      parts.startPacing();
      pacingStart.end();
      String early = awaitBegin();
      if (early != null) {
        abandon(early);
        return;
      }
      reserve.renew();
      PhaseRecorder recorder = new PhaseRecorder();
      rewriteTimes.sendTo(recorder);
      Tracker startUp = recorder.track(PhaseRecorder.START_UP, startNanos);
      parts.startRecording(recorder);
      startOutputs(parts);
      startUp.close();
    } catch (Throwable fault) {
      abandon("could not start: " + fault);
    } finally {
      started.countDown();
    }
  }

  /** Waits for {@link #begin}, whose lock this takes, and returns why it failed if it did. */
  private synchronized @Nullable String awaitBegin() {
    return failure;
  }

  private void startOutputs(Wiring parts) {
    String warning = options.warning();
    if (warning != null) {
      log.warn(warning);
    }
    Reports places = parts.reports(stderr);
    places.check();
    reports = places;
    if (exiting) {
      return;
    }
    parts.startExporting(inst);
    Publisher state = parts.publisher();
    publisher = state;
    mailbox = state == null ? null : new Mailbox(state.path());
    new AgentProperties(inst)
        .set(Request.RUNNING_PROPERTY, state == null ? "" : state.path().toString());
  }

  void awaitPacing() {
    pacingStart.await();
  }

  /** Returns whether everything but the rewriting has started, or failed to, in time. */
  boolean awaitWiring() throws InterruptedException {
    return started.await(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Waits until the agent is in force, and tells the operator how it went. */
  Reply awaitStart() throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    boolean ready = awaitWiring();
    if (failure != null) {
      return Reply.refusal(Reply.FAILED, Objects.requireNonNull(failure));
    }
    ready = ready && rewriter.awaitFirstHooks(Duration.ofNanos(deadline - System.nanoTime()));
    if (!ready) {
      return new Reply(Reply.DONE, List.of("the JVM is slow; the agent is still starting"), "");
    }
    publishNow();
    return withReport(lines.kept());
  }

  boolean isRunning() {
    return !ended;
  }

  /** Serves a waiting command and publishes the state if that is due; true if one waited. */
  boolean poll() {
    Wiring parts = Objects.requireNonNull(wiring);
    Publisher state = publisher;
    Mailbox box = mailbox;
    try {
      reserve.renew();
      if (state != null && box != null && !exiting) {
        parts.publishIfDue(state);
        Request request = box.take();
        if (request != null) {
          box.answer(request, answer(request));
          return true;
        }
      }
    } catch (IOException passing) {
      // The command line times out and says so.
    } catch (RuntimeException | Error fault) {
      // The JDK wraps the error when the heap runs out while it links a call or sets up a class.
      Throwable root = fault;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      if (root instanceof OutOfMemoryError) {
        reserve.noteExhaustion();
      } else {
        parts.fail("publishing the state", fault);
      }
    }
    return false;
  }

  Reply answer(Request request) {
    Wiring parts = wiring;
    if (request.verb().equals(Request.ATTACH)) {
      return Reply.refusal(Reply.FAILED, "already attached; change options with set, or detach");
    } else if (parts == null || started.getCount() > 0 || ended) {
      return Reply.refusal(Reply.FAILED, "the agent is starting or stopping; try again");
    }
    try {
      return switch (request.verb()) {
        case Request.SET -> set(parts, request.arguments());
        case Request.SNAPSHOT -> withReport(List.of());
        case Request.DETACH -> detach();
        default -> Reply.refusal(Reply.FAILED, "this agent is too old for " + request.verb());
      };
    } catch (RuntimeException | LinkageError | OutOfMemoryError fault) {
      return Reply.refusal(Reply.FAILED, "the agent failed: " + fault);
    }
  }

  private Reply set(Wiring parts, String arguments) {
    try {
      parts.set(List.of(arguments));
    } catch (IllegalArgumentException bad) {
      return Reply.refusal(Reply.BAD_USAGE, String.valueOf(bad.getMessage()));
    }
    publishNow();
    return withReport(List.of());
  }

  private Reply detach() {
    try {
      return end();
    } finally {
      dismantle();
    }
  }

  /** At the JVM's exit classes need no restoring, and exporters serve to the last. */
  void exit() throws InterruptedException {
    exiting = true;
    started.await();
    end();
  }

  /** Stops pacing and writes the reports. If that fails, the state file stays in their place. */
  private synchronized Reply end() {
    Wiring parts = wiring;
    Reports places = reports;
    if (ended || parts == null || places == null) {
      return Reply.refusal(Reply.FAILED, "the agent has already stopped");
    }
    ended = true;
    try {
      parts.stopRecording();
    } finally {
      parts.stopPacing();
    }
    Snapshot last = parts.snapshot();
    List<String> outcomes = places.write(last);
    closeState();
    return new Reply(Reply.DONE, outcomes, exiting ? "" : JsonReport.render(last));
  }

  void reportFailed(Throwable fault) {
    Publisher state = publisher;
    log.warn(
        "could not write the report: "
            + fault
            + (state == null ? "" : "; the report command reads " + state.path()));
  }

  /** Fails open: says why in one line, and leaves the JVM as if the agent had never come. */
  void abandon(String why) {
    awaitBegin();
    failure = why;
    attempt(warmUp::end);
    pacingStart.end();
    ended = true;
    log.warn(why + Agent.UNPACED);
    log.setLevel(Log.Level.OFF);
    Wiring parts = wiring;
    if (parts != null) {
      attempt(parts::stopPacing);
      attempt(parts::stopRecording);
    }
    dismantle();
  }

  private void dismantle() {
    Wiring parts = wiring;
    if (parts != null) {
      attempt(parts::stopExporting);
    }
    attempt(this::closeState);
    attempt(() -> rewriter.restoreClasses(PATIENCE));
    attempt(shutdownHook::remove);
    attempt(() -> new AgentProperties(inst).remove(Request.RUNNING_PROPERTY));
    control.retire();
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

  private void publishNow() {
    Publisher state = publisher;
    if (state != null) {
      state.publish();
    }
  }

  private void closeState() {
    Publisher state = publisher;
    if (state != null) {
      state.close();
    }
  }

  private Reply withReport(List<String> said) {
    return new Reply(
        Reply.DONE, said, JsonReport.render(Objects.requireNonNull(wiring).snapshot()));
  }

  @Override
  public boolean wantsHooks() {
    return awaitBegin() == null && !exiting;
  }

  @Override
  public void rewritingFailed(Throwable fault) {
    Wiring parts = wiring;
    if (!exiting && parts != null) {
      parts.fail("rewriting the loaded classes", fault);
    }
  }
}
