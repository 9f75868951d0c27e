package dev.allocpacer.it.workload.healthy;

import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.ResultLine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs the work of a healthy program, prints its JSON line and ends the JVM. */
final class Job {
  /** The length of an array that, with its header and a reference to it, takes about a kilobyte. */
  static final int ROW_BYTES = 1000;

  private static final AtomicInteger errors = new AtomicInteger();

  private Job() {}

  /** Waits for a second and a half, as a service is up before its work comes, and then runs. */
  static void run(Callable<? extends Number> work) throws InterruptedException {
    runAfter(Duration.ofMillis(1500), work);
  }

  /**
   * Runs the work after a delay.
   *
   * @param work returns a number that must be the same in every run, with or without an agent
   */
  static void runAfter(Duration delay, Callable<? extends Number> work)
      throws InterruptedException {
    Thread.sleep(delay.toMillis());
    long fromEpochMillis = System.currentTimeMillis();
    long startNanos = System.nanoTime();
    Number result = null;
    try {
      result = work.call();
    } catch (Exception | OutOfMemoryError e) {
      countError(e);
    }
    long millis = (System.nanoTime() - startNanos) / 1_000_000;
    new ResultLine(fromEpochMillis, fromEpochMillis + millis + 1)
        .with("result", result)
        .with("elapsed_ms", millis)
        .with("errors", errors)
        .print();
    System.exit(0);
  }

  /** Counts a failure or a timeout, and prints the first. */
  static void countError(Throwable failure) {
    if (errors.getAndIncrement() == 0) {
      failure.printStackTrace();
    }
  }

  /** Waits for every part, adds up the results, and counts each part that failed as an error. */
  static long sum(List<? extends Future<? extends Number>> parts) throws InterruptedException {
    long sum = 0;
    for (Future<? extends Number> part : parts) {
      try {
        sum += part.get().longValue();
      } catch (ExecutionException e) {
        countError(e);
      }
    }
    return sum;
  }

  /** Returns how many rows fill this percentage of the heap. */
  static int rowsIn(int percent) {
    return (int) (Runtime.getRuntime().maxMemory() * percent / 100 / 1024);
  }

  /** Loads a percentage of the heap in pages, and waits for a database before each. */
  static List<byte[]> readPages(int percent, int pages, int millisPerPage) {
    List<byte[]> rows = new ArrayList<>();
    for (int page = 0; page < pages; page++) {
      FieldWork.sleepMillis(millisPerPage);
      addRows(rows, rowsIn(percent) / pages);
    }
    return rows;
  }

  static List<byte[]> newRows(int count) {
    List<byte[]> rows = new ArrayList<>();
    addRows(rows, count);
    return rows;
  }

  static void addRows(List<byte[]> rows, int count) {
    for (int i = 0; i < count; i++) {
      rows.add(new byte[ROW_BYTES]);
    }
  }
}
