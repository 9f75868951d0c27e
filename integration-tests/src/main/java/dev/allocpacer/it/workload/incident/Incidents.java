package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.KB;
import static dev.allocpacer.it.workload.FieldWork.named;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.LightRequests;
import dev.allocpacer.it.workload.ResultLine;
import dev.allocpacer.it.workload.Schedule;
import dev.allocpacer.it.workload.Window;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link Incident} that the argument names, beside a light request thread. The service
 * runs quietly for the warm-up, then the incident begins, and everything is measured from that
 * moment. A batch operation is whatever the case completes. Properties: seconds, warmup, rate,
 * liveMb, threads, and those that a case mentions.
 */
public final class Incidents {
  private static final int PRINT_ATTEMPTS = 20;

  private final FieldWork work = new FieldWork();
  private final FieldPattern pattern;

  @SuppressWarnings("UnusedVariable") // Dropping it makes room for the result in a full heap.
  private volatile @Nullable Object reserve = new byte[32][100 * KB];

  private Incidents(Incident chosen) throws IOException, ReflectiveOperationException {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> count(failure));
    pattern = chosen.load(work);
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    List<String> labels = Arrays.stream(Incident.values()).map(Incident::label).toList();
    if (args.length != 1 || !labels.contains(args[0])) {
      System.err.println("usage: Incidents CASE, one of " + labels);
      System.exit(2);
    }
    new Incidents(Incident.values()[labels.indexOf(args[0])]).run();
    System.exit(0);
  }

  private void run() {
    int seconds = Integer.getInteger("seconds", 7);
    long[] latencies = LightRequests.latenciesFor(seconds);
    LightRequests requests = new LightRequests(work, pattern);
    Window window = new Window(work::operations);
    Thread.currentThread().setName("request-0");
    requests.serve(LightRequests.latenciesFor(Integer.getInteger("warmup", 2)));

    long startNanos = System.nanoTime();
    window.open();
    stopAt(startNanos + (seconds + 1) * Schedule.SECOND);
    pattern.start();
    int served = requests.serve(latencies);
    window.close();
    int outOfMemoryErrors = work.outOfMemoryErrors();
    stop();
    for (int attempt = 0; attempt < PRINT_ATTEMPTS; attempt++) {
      sleepMillis(100); // Lets the heavy work drop what it holds.
      try {
        ResultLine line = window.result(Arrays.copyOf(latencies, served));
        requests.withCounts(work.withErrors(line, outOfMemoryErrors, startNanos)).print();
        return;
      } catch (OutOfMemoryError e) {
        work.keep(this); // Drops the heavy work's last result.
      }
    }
  }

  private void count(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      work.onOutOfMemory();
    } else {
      work.onError(failure);
    }
  }

  /** Ends the load even if the light thread is stuck in an allocation. */
  private void stopAt(long deadlineNanos) {
    Runnable stopper =
        () -> {
          Schedule.sleepUntil(deadlineNanos);
          stop();
        };
    named("deadline").newThread(stopper).start();
  }

  private void stop() {
    work.stop();
    reserve = null;
    pattern.release();
  }
}
