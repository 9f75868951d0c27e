package dev.allocpacer.it.workload.healthy;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Twelve jobs share three connections. Each prepares 1.5 % of the heap, waits at most 5 s for a
 * connection, and reads 14 % more through it. The result is the number of rows.
 */
public final class ConnectionPool {
  private static final int JOBS = 12;

  private static final Semaphore connections = new Semaphore(3, true);

  private ConnectionPool() {}

  public static void main(String[] args) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(JOBS);
    Job.run(
        () ->
            Job.sum(Stream.generate(() -> pool.submit(ConnectionPool::job)).limit(JOBS).toList()));
  }

  private static int job() throws InterruptedException, TimeoutException {
    List<byte[]> keys = Job.newRows(Job.rowsIn(3) / 2);
    if (!connections.tryAcquire(5, TimeUnit.SECONDS)) {
      throw new TimeoutException("no connection");
    }
    try {
      int rows = Job.readPages(14, 20, 25).size();
      return rows + keys.size();
    } finally {
      connections.release();
    }
  }
}
