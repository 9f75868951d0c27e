package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Schedule.SECOND;
import static dev.allocpacer.it.workload.Traffic.ENTRIES_PER_REQUEST;
import static dev.allocpacer.it.workload.Traffic.REQUESTS_PER_SECOND;

import java.util.Arrays;
import java.util.List;

/**
 * Patterns of allocation trouble that people meet in production, each beside a light request
 * thread. The argument names a {@link FieldCase}, such as {@code uploads}. In the result, ooms and
 * rejected cover the warm-up too, and a batch operation is whatever the case completes. Properties:
 * seconds, warmup, rate, liveMb, threads, and those that a case mentions.
 */
public final class FieldCases {
  private final FieldWork work = new FieldWork();
  private final FieldPattern pattern;
  private final Object[] response = new Object[ENTRIES_PER_REQUEST];
  private int requestsFailed;
  private int rejected;

  private FieldCases(FieldCase chosen) {
    pattern = FieldPatterns.load(chosen, work);
  }

  public static void main(String[] args) {
    List<String> labels = Arrays.stream(FieldCase.values()).map(FieldCase::label).toList();
    if (args.length != 1 || !labels.contains(args[0])) {
      System.err.println("usage: FieldCases CASE, one of " + labels);
      System.exit(2);
    }
    new FieldCases(FieldCase.values()[labels.indexOf(args[0])]).run();
  }

  private void run() {
    int warmupSeconds = Integer.getInteger("warmup", pattern.warmupSeconds());
    long[] warmup = new long[warmupSeconds * REQUESTS_PER_SECOND];
    long[] latencies = new long[Integer.getInteger("seconds", 6) * REQUESTS_PER_SECOND];
    Window window = new Window(work::operations);
    FieldWork.sleepMillis(1000); // A service is up before its load comes.
    Thread.currentThread().setName("request-0");

    long loadStartedNanos = System.nanoTime();
    pattern.start();
    serveRequests(warmup);
    window.open();
    int served = serveRequests(latencies);
    window.close();
    work.stop();
    pattern.release();
    FieldWork.sleepMillis(100); // Lets the heavy work drop what it holds.
    int errors = work.outOfMemoryErrors();
    long firstErrorMillis = (work.firstErrorNanos() - loadStartedNanos) / 1_000_000;
    window
        .result(Arrays.copyOf(latencies, served))
        .with("ooms", errors)
        .with("first_oom_s", errors == 0 ? null : firstErrorMillis / 1e3)
        .with("requests_failed", requestsFailed)
        .with("rejected", rejected)
        .print();
  }

  /** Requests still unserved a second after the last was due count as served then. */
  private int serveRequests(long[] latencies) {
    long interval = SECOND / REQUESTS_PER_SECOND;
    long due = System.nanoTime();
    long deadline = due + latencies.length * interval + SECOND;
    int served = 0;
    while (served < latencies.length && (work.running() || due < work.firstErrorNanos())) {
      due += interval;
      Schedule.sleepUntil(due);
      if (work.running() && System.nanoTime() < deadline) {
        serve();
      }
      latencies[served++] = System.nanoTime() - due;
    }
    return served;
  }

  private void serve() {
    try {
      if (!pattern.admitsRequest()) {
        rejected++;
        return;
      }
      for (int i = 0; i < response.length; i++) {
        response[i] = Node.newEntry();
      }
    } catch (OutOfMemoryError e) {
      requestsFailed++;
      work.onOutOfMemory();
    }
  }
}
