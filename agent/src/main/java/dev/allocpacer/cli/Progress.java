package dev.allocpacer.cli;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells an operator what a command is waiting for, once that has taken a while. */
final class Progress {
  static final Duration FIRST_LINE = Duration.ofSeconds(1);

  private static final Duration NEXT_LINES = Duration.ofSeconds(4);

  private final String waitingFor;
  private final Consumer<String> lines;
  private final long startNanos = System.nanoTime();
  private boolean over;

  private Progress(String waitingFor, Consumer<String> lines) {
    this.waitingFor = waitingFor;
    this.lines = lines;
  }

  /** Does the work on this thread. No line comes after it has ended. */
  @SuppressWarnings("FutureReturnValueIgnored") // The timer's shutdown cancels it.
  static <T> T during(String waitingFor, Consumer<String> lines, Supplier<T> work) {
    Progress progress = new Progress(waitingFor, lines);
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    timer.scheduleAtFixedRate(
        progress::show, FIRST_LINE.toNanos(), NEXT_LINES.toNanos(), TimeUnit.NANOSECONDS);
    try {
      return work.get();
    } finally {
      progress.end();
      timer.shutdownNow();
    }
  }

  private synchronized void show() {
    if (!over) {
      long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
      lines.accept("waiting for " + waitingFor + " (" + seconds + " s)");
    }
  }

  private synchronized void end() {
    over = true;
  }
}
