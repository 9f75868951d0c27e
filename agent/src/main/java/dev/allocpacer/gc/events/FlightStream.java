package dev.allocpacer.gc.events;

import dev.allocpacer.threads.OwnThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams the collector's events from a recording of our own. No other class mentions {@code
 * jdk.jfr}, so this one is loaded only where that module exists.
 */
final class FlightStream {
  private static final int DEEPEST_LEVEL = 4;
  private static final long START_SECONDS = 30;

  /** The stream looks for new data at least once a second. */
  private static final long DRAIN_MILLIS = 2500;

  /** Another recording that starts or stops begins a new file, which takes this long to reach. */
  private static final long CATCH_UP_NANOS = 2_000_000_000;

  /** Bounds the files in Flight Recorder's repository, unless another recording needs more. */
  private static final long MAX_DISK_BYTES = 32L << 20;

  private final RecordingStream stream = new RecordingStream();
  private final Thread thread = new Thread(null, this::run, OwnThreads.name("phases"), 0, false);

  /** No {@code CompletableFuture}: that class fixes the size of the application's common pool. */
  private final CountDownLatch runningOrFailed = new CountDownLatch(1);

  private final CountDownLatch reading = new CountDownLatch(1);
  private final AtomicBoolean ended = new AtomicBoolean();
  private final RecordedCollections collections;
  private final Recording recording;
  private final Consumer<Throwable> onFault;
  private @Nullable FlightRecorderListener listener;

  private volatile @Nullable Throwable failure;

  /** Until then the stream may still be on the file before the newest. */
  private volatile long caughtUpNanos = System.nanoTime();

  FlightStream(RecordedCollections collections, Setbacks setbacks, Consumer<Throwable> onFault) {
    this.collections = collections;
    this.onFault = onFault;
    recording = findRecording();
    recording.setName("allocpacer");
    stream.setMaxSize(MAX_DISK_BYTES);
    stream.setMaxAge(Duration.ofMinutes(1));
    // Ordering would hold a second's worth of events on a heap that may be nearly full.
    stream.setOrdered(false);
    stream.setReuse(true);
    stream.onError(onFault);
    stream.onFlush(collections::flushed);
    stream.onFlush(reading::countDown);
    subscribe(setbacks);
  }

  /** A stream hides its recording, and on 17 only stopping that makes it read to the end. */
  private Recording findRecording() {
    String mark = "dev.allocpacer.Stream" + System.nanoTime();
    stream.enable(mark);
    return FlightRecorder.getFlightRecorder().getRecordings().stream()
        .filter(each -> each.getSettings().containsKey(mark + "#enabled"))
        .findAny()
        .orElseThrow();
  }

  private void subscribe(Setbacks setbacks) {
    for (int level = 0; level <= DEEPEST_LEVEL; level++) {
      onSpan("jdk.GCPhasePause", true, level);
      onSpan("jdk.GCPhaseConcurrent", false, level);
    }
    on(
        "jdk.GCPhaseParallel",
        event ->
            of(event)
                .addWorker(name(event), event.getInt("gcWorkerId"), start(event), nanos(event)));
    on("jdk.GarbageCollection", event -> of(event).end(name(event)));
    on("jdk.ZYoungGarbageCollection", event -> of(event).addRound(start(event)));
    on("jdk.ZOldGarbageCollection", event -> of(event).addRound(start(event)));
    on("jdk.ZAllocationStall", event -> setbacks.add(Setback.STALL));
    on(
        "jdk.EvacuationFailed",
        event -> {
          if (of(event).failEvacuation()) {
            setbacks.add(Setback.EVACUATION_FAILURE);
          }
        });
    Safepoints safepoints = collections.safepoints;
    on("jdk.SafepointBegin", event -> safepoints.began(event.getLong("safepointId"), start(event)));
    on(
        "jdk.SafepointEnd",
        event -> safepoints.ended(event.getLong("safepointId"), start(event) + nanos(event)));
  }

  private void onSpan(String type, boolean pause, int level) {
    on(
        level == 0 ? type : type + "Level" + level,
        event -> of(event).add(new Span(name(event), pause, level, start(event), nanos(event))));
  }

  private void on(String type, Consumer<RecordedEvent> action) {
    stream.enable(type).withoutThreshold().withoutStackTrace();
    stream.onEvent(
        type,
        event -> {
          synchronized (collections) {
            action.accept(event);
          }
        });
  }

  private RecordedCollection of(RecordedEvent event) {
    return collections.withId(event.getLong("gcId"));
  }

  private static String name(RecordedEvent event) {
    return event.getString("name").strip();
  }

  private static long start(RecordedEvent event) {
    Instant start = event.getStartTime();
    return TimeUnit.SECONDS.toNanos(start.getEpochSecond()) + start.getNano();
  }

  private static long nanos(RecordedEvent event) {
    return event.getDuration().toNanos();
  }

  /**
   * Returns once events are being recorded.
   *
   * @param onRunning runs at that very moment
   * @param onStopped runs when the recording stops, whoever stops it
   */
  void start(Runnable onRunning, Runnable onStopped)
      throws InterruptedException, ExecutionException, TimeoutException {
    listener =
        new FlightRecorderListener() {
          @Override
          public void recordingStateChanged(Recording changed) {
            if (changed.getId() != recording.getId()) {
              // The hook dumps the user's recording without holding its lock, and deletes all files
              // next.
              if (isShutdownHook() && changed.getDumpOnExit()) {
                finish();
              } else {
                caughtUpNanos = System.nanoTime() + CATCH_UP_NANOS;
              }
            } else if (runningOrFailed.getCount() > 0) {
              onRunning.run();
              runningOrFailed.countDown();
            } else if (ended.compareAndSet(false, true)) {
              onStopped.run();
            }
          }
        };
    FlightRecorder.addListener(listener);
    thread.setDaemon(true);
    thread.start();
    if (!runningOrFailed.await(START_SECONDS, TimeUnit.SECONDS)) {
      throw new TimeoutException();
    } else if (failure != null) {
      throw new ExecutionException(failure);
    }
    // A JVM that exits before the stream has opened its first file would lose every event.
    reading.await(DRAIN_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Whether this is Flight Recorder's own thread that stops every recording at exit. */
  static boolean isShutdownHook() {
    return Thread.currentThread().getName().equals("JFR Shutdown Hook");
  }

  private void run() {
    try {
      stream.start();
    } catch (RuntimeException | Error e) {
      // Such as a full heap, or the next file deleted at exit before it was opened.
      if (runningOrFailed.getCount() > 0) {
        failure = e;
        runningOrFailed.countDown();
      }
    }
    try {
      stopRecording();
      collections.drain();
    } catch (RuntimeException | Error e) {
      onFault.accept(e);
    }
  }

  private void stopRecording() {
    try {
      recording.stop();
    } catch (IllegalStateException e) {
      // There are several who may stop it, and no way to ask and stop in one step.
      if (recording.getState() == RecordingState.RUNNING) {
        onFault.accept(e);
      }
    }
  }

  /** Stops the recording and lets the stream read to the end of its file, but no further. */
  private void finish() {
    try {
      if (!ended.get() && thread.isAlive()) {
        TimeUnit.NANOSECONDS.sleep(caughtUpNanos - System.nanoTime());
      }
      stopRecording();
      thread.join(DRAIN_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Reads the last events and closes the recording. At exit Flight Recorder's own hook may have
   * stopped it and deleted its file already, but the stream has that file open.
   */
  void stop() {
    try {
      finish();
      collections.drain();
    } finally {
      if (listener != null) {
        FlightRecorder.removeListener(listener);
      }
      stream.close();
    }
  }
}
