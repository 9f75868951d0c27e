package dev.allocpacer.it.workload;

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
    long[] warmup = LightRequests.latenciesFor(warmupSeconds);
    long[] latencies = LightRequests.latenciesFor(Integer.getInteger("seconds", 6));
    LightRequests requests = new LightRequests(work, pattern);
    Window window = new Window(work::operations);
    FieldWork.sleepMillis(1000); // A service is up before its load comes.
    Thread.currentThread().setName("request-0");

    long loadStartedNanos = System.nanoTime();
    pattern.start();
    requests.serve(warmup);
    window.open();
    int served = requests.serve(latencies);
    window.close();
    work.stop();
    pattern.release();
    FieldWork.sleepMillis(100); // Lets the heavy work drop what it holds.
    ResultLine line = window.result(Arrays.copyOf(latencies, served));
    requests.withCounts(work.withErrors(line, work.outOfMemoryErrors(), loadStartedNanos)).print();
  }
}
