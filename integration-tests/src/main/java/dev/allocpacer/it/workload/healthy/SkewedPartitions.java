package dev.allocpacer.it.workload.healthy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Nine workers of one class load partitions of very different sizes, and meet at a barrier with a
 * timeout of 5 s. One takes 36 % of the heap and the others 3 % each, so they fit only if they are
 * not all taken for the largest. The large one starts first in the first round, when the others
 * start late, and last in the second. The result is the number of rows.
 */
public final class SkewedPartitions {
  private static final int WORKERS = 9;

  private SkewedPartitions() {}

  public static void main(String[] args) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
    Job.run(() -> round(pool, 0) + round(pool, WORKERS - 1));
  }

  private static long round(ExecutorService pool, int largeIndex) throws InterruptedException {
    CyclicBarrier loaded = new CyclicBarrier(WORKERS);
    List<Future<Integer>> parts = new ArrayList<>();
    for (int i = 0; i < WORKERS; i++) {
      int percent = i == largeIndex ? 36 : 3;
      parts.add(pool.submit(() -> load(percent, loaded)));
      Thread.sleep(i == largeIndex ? 300 : 10);
    }
    return Job.sum(parts);
  }

  private static int load(int percent, CyclicBarrier loaded) throws Exception {
    List<byte[]> partition = Job.readPages(percent, 20, 15);
    loaded.await(5, TimeUnit.SECONDS);
    return partition.size();
  }
}
