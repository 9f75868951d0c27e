package dev.allocpacer.it.workload.healthy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Jobs of one class pass rows along through bounded queues, and each keeps what it has seen.
 * Properties: workers, percent (of the heap that all hold at the end), and poll, which makes them
 * wait by polling.
 */
public final class Stages {
  private static final int WORKERS = Integer.getInteger("workers", 2);
  private static final int ROWS = Job.rowsIn(Integer.getInteger("percent", 40)) / WORKERS;
  private static final boolean POLL = Boolean.getBoolean("poll");

  /** The queue at an index is the input of that stage. */
  private static final List<BlockingQueue<Integer>> inputs =
      Stream.<BlockingQueue<Integer>>generate(() -> new ArrayBlockingQueue<>(100))
          .limit(WORKERS)
          .toList();

  private Stages() {}

  public static void main(String[] args) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
    Job.run(
        () ->
            Job.sum(
                IntStream.range(0, WORKERS)
                    .mapToObj(stage -> pool.submit(() -> runStage(stage)))
                    .toList()));
  }

  private static int runStage(int stage) throws InterruptedException {
    List<byte[]> kept = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      if (stage > 0) {
        take(inputs.get(stage));
      }
      kept.add(new byte[Job.ROW_BYTES]);
      if (stage < WORKERS - 1) {
        put(inputs.get(stage + 1));
      }
    }
    return kept.size();
  }

  private static void take(BlockingQueue<Integer> queue) throws InterruptedException {
    Integer taken;
    do {
      taken = POLL ? queue.poll(100, TimeUnit.MILLISECONDS) : queue.take();
    } while (taken == null);
  }

  private static void put(BlockingQueue<Integer> queue) throws InterruptedException {
    if (!POLL) {
      queue.put(1);
      return;
    }
    boolean accepted;
    do {
      accepted = queue.offer(1, 100, TimeUnit.MILLISECONDS);
    } while (!accepted);
  }
}
