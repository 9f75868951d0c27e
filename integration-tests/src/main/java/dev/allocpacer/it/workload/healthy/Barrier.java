package dev.allocpacer.it.workload.healthy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Workers each load a partition, and then meet at a barrier with a timeout. Properties: workers,
 * percent (of the heap that all hold together), rounds, timeoutSeconds, and poll, which makes them
 * wait by polling a latch.
 */
public final class Barrier {
  private static final int WORKERS = Integer.getInteger("workers", 16);
  private static final int PAGES = 20;
  private static final int ROWS_PER_PAGE =
      Job.rowsIn(Integer.getInteger("percent", 50)) / WORKERS / PAGES + 1;
  private static final int TIMEOUT_SECONDS = Integer.getInteger("timeoutSeconds", 5);
  private static final boolean POLL = Boolean.getBoolean("poll");

  private final CyclicBarrier barrier = new CyclicBarrier(WORKERS);
  private final CountDownLatch latch = new CountDownLatch(WORKERS);

  private Barrier() {}

  public static void main(String[] args) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
    Job.run(
        () -> {
          long rows = 0;
          for (int left = Integer.getInteger("rounds", 2); left > 0; left--) {
            Barrier round = new Barrier();
            rows +=
                Job.sum(Stream.generate(() -> pool.submit(round::work)).limit(WORKERS).toList());
          }
          return rows;
        });
  }

  private int work() throws Exception {
    List<byte[]> partition = new ArrayList<>();
    for (int page = 0; page < PAGES; page++) {
      Thread.sleep(25); // A page is read.
      Job.addRows(partition, ROWS_PER_PAGE);
    }
    if (POLL) {
      pollLatch();
    } else {
      barrier.await(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    }
    return partition.size();
  }

  private void pollLatch() throws InterruptedException, TimeoutException {
    latch.countDown();
    for (int polls = 0; !latch.await(200, TimeUnit.MILLISECONDS); polls++) {
      if (polls > 5 * TIMEOUT_SECONDS) {
        throw new TimeoutException();
      }
    }
  }
}
