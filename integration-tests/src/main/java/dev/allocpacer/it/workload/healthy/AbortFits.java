package dev.allocpacer.it.workload.healthy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * The heap once held a cache of 55 %, which has been dropped. Five tasks in turn, on a thread named
 * export, then each ask for an array of half the heap. The result is the number that got theirs.
 */
public final class AbortFits {
  @SuppressWarnings("UnusedVariable") // It is there only to be kept and dropped.
  private static volatile @Nullable Object cache;

  private AbortFits() {}

  public static void main(String[] args) throws InterruptedException {
    Thread.sleep(1500);
    cache = Job.newRows(Job.rowsIn(55));
    System.gc();
    Thread.sleep(1000);
    cache = null;
    Job.runAfter(Duration.ofSeconds(1), AbortFits::export);
  }

  private static long export() throws InterruptedException {
    ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "export"));
    int length = (int) (Runtime.getRuntime().maxMemory() / 2);
    long bytes = 0;
    for (int i = 0; i < 5; i++) {
      bytes += Job.sum(List.of(pool.submit(() -> new byte[length].length)));
      Thread.sleep(300);
    }
    return bytes / length;
  }
}
