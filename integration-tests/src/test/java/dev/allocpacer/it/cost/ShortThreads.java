package dev.allocpacer.it.cost;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Times the first and the fifth round of 100,000 virtual threads that each make one small array.
 */
final class ShortThreads {
  private static final int THREADS = 100_000;

  static Object sink;

  public static void main(String[] args) throws Exception {
    // An agent's own start is measured apart.
    Thread.sleep(2000);
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    double[] millis = new double[5];
    for (int round = 0; round < millis.length; round++) {
      CountDownLatch done = new CountDownLatch(THREADS);
      long start = System.nanoTime();
      for (int i = 0; i < THREADS; i++) {
        threads.execute(
            () -> {
              sink = new byte[1024];
              done.countDown();
            });
      }
      done.await();
      millis[round] = (System.nanoTime() - start) / 1e6;
    }
    System.out.println(
        "{\"first round, ms\":" + millis[0] + ",\"fifth round, ms\":" + millis[4] + "}");
  }
}
