package dev.allocpacer.it.workload.healthy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * Three jobs take turns in a ring, through {@code wait} and {@code notifyAll}, until they hold 54 %
 * of the heap. In each turn a job loads one page inside the monitor and one outside. The result is
 * the number of rows.
 */
public final class MonitorRing {
  private static final int JOBS = 3;
  private static final int TURNS = 100;
  private static final int ROWS_PER_PAGE = Job.rowsIn(54) / JOBS / TURNS / 2;

  private int turn;

  private MonitorRing() {}

  public static void main(String[] args) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(JOBS);
    MonitorRing ring = new MonitorRing();
    Job.run(
        () ->
            Job.sum(
                IntStream.range(0, JOBS)
                    .mapToObj(seat -> pool.submit(() -> ring.work(seat)))
                    .toList()));
  }

  private int work(int seat) throws InterruptedException {
    List<byte[]> rows = new ArrayList<>();
    for (int i = 0; i < TURNS; i++) {
      Job.addRows(rows, ROWS_PER_PAGE);
      takeTurn(seat, rows);
    }
    return rows.size();
  }

  private synchronized void takeTurn(int seat, List<byte[]> rows) throws InterruptedException {
    while (turn % JOBS != seat) {
      wait();
    }
    Job.addRows(rows, ROWS_PER_PAGE);
    turn++;
    notifyAll();
  }
}
