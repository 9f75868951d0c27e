package dev.allocpacer.it.workload.healthy;

import dev.allocpacer.it.workload.FieldWork;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * A table of 28 % of the heap is rebuilt beside the old one four times, while a light thread looks
 * up a row every millisecond. The result is the number of rows that were loaded.
 */
public final class CacheReload {
  private static final int ROWS = Job.rowsIn(28);
  private static final int PAGES = 25;

  private static volatile Map<Integer, byte[]> table = load(0);

  private CacheReload() {}

  public static void main(String[] args) throws InterruptedException {
    new FieldWork().every("request", Duration.ofMillis(1), CacheReload::lookUp);
    ExecutorService loader = Executors.newSingleThreadExecutor(FieldWork.named("reload"));
    Job.run(
        () -> Job.sum(Stream.generate(() -> loader.submit(CacheReload::reload)).limit(4).toList()));
  }

  private static void lookUp() {
    int key = FieldWork.random(ROWS);
    byte[] row = table.get(key);
    if (row == null || new String(row, StandardCharsets.ISO_8859_1).isEmpty()) {
      Job.countError(new IllegalStateException("row " + key + " is missing"));
    }
  }

  private static int reload() {
    table = load(10);
    return table.size();
  }

  private static Map<Integer, byte[]> load(int millisPerPage) {
    Map<Integer, byte[]> fresh = new HashMap<>();
    for (int key = 0; key < ROWS; key++) {
      if (key % (ROWS / PAGES) == 0) {
        FieldWork.sleepMillis(millisPerPage);
      }
      fresh.put(key, new byte[Job.ROW_BYTES]);
    }
    return fresh;
  }
}
