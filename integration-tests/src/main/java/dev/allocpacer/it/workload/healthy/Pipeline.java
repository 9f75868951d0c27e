package dev.allocpacer.it.workload.healthy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * A reader and an indexer, of different classes, are joined by a bounded queue. Properties:
 * indexPercent and readerPercent, the shares of the heap that each keeps.
 */
public final class Pipeline {
  private static final int INDEX_PERCENT = Integer.getInteger("indexPercent", 25);
  private static final int ROWS = Job.rowsIn(INDEX_PERCENT);
  private static final int READER_BYTES_PER_ROW =
      Job.ROW_BYTES * Integer.getInteger("readerPercent", 20) / INDEX_PERCENT;

  private static final BlockingQueue<byte[]> queue = new ArrayBlockingQueue<>(1000);

  private Pipeline() {}

  public static void main(String[] args) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(2);
    Job.run(() -> Job.sum(List.of(pool.submit(Pipeline::index), pool.submit(Pipeline::read))));
  }

  private static int index() throws InterruptedException {
    List<byte[]> index = new ArrayList<>();
    while (index.size() < ROWS) {
      byte[] row = queue.poll(100, TimeUnit.MILLISECONDS);
      if (row != null) {
        index.add(Arrays.copyOf(row, Job.ROW_BYTES));
      }
    }
    return index.size();
  }

  private static int read() throws InterruptedException {
    List<byte[]> seen = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      seen.add(new byte[READER_BYTES_PER_ROW]);
      queue.put(new byte[200]);
    }
    return seen.size();
  }
}
