package dev.allocpacer.it.workload.healthy;

import java.lang.ref.SoftReference;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A soft cache of 20 MB beside four streaming exports that keep nothing. The result is the number
 * of entries that are still cached. Any request for a collection empties it on Shenandoah.
 */
public final class SoftCache {
  private static final int EXPORTS = 4;

  @SuppressWarnings("UnusedVariable") // It lets rows escape, so that they are really allocated.
  private static volatile @Nullable Object lastRow;

  private SoftCache() {}

  public static void main(String[] args) throws InterruptedException {
    List<SoftReference<byte[]>> cache =
        Stream.generate(() -> new SoftReference<>(new byte[10_000])).limit(2000).toList();
    ExecutorService pool = Executors.newFixedThreadPool(EXPORTS);
    Job.run(
        () -> {
          Job.sum(Stream.generate(() -> pool.submit(SoftCache::export)).limit(EXPORTS).toList());
          return cache.stream().filter(entry -> entry.get() != null).count();
        });
  }

  /** Streams 100 MB in a second. */
  private static int export() throws InterruptedException {
    int pages = 100;
    for (int page = 0; page < pages; page++) {
      for (int row = 0; row < 1000; row++) {
        lastRow = new byte[Job.ROW_BYTES];
      }
      Thread.sleep(10);
    }
    return pages;
  }
}
