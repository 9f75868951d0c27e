package dev.allocpacer.it.frameworks.work;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What the handlers of all servers do. */
public final class Work {
  /** The size of each server's pool. */
  public static final int THREADS = 4;

  public static final String HOST = "127.0.0.1";
  public static final int LIGHT_BYTES = 100_000;

  /** Many times what makes a task heavy, and more than the young generation holds. */
  public static final int HEAVY_BYTES = 20 << 20;

  /** A report is read in this many pages, and holds about 45 MB at its end. */
  public static final int PAGES = 150;

  private static final int ROWS_PER_PAGE = 3000;
  private static final int CHUNK_BYTES = 1 << 14;

  static volatile @Nullable Object sink;
  private static volatile boolean holding;

  private Work() {}

  /** Prints the port, and then obeys the lines {@code hold}, {@code release} and {@code exit}. */
  public static void serve(int port) throws IOException {
    System.out.println("port " + port);
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null && !line.equals("exit"); line = in.readLine()) {
      holding = line.equals("hold");
      System.out.println("told to " + line);
    }
    System.exit(0);
  }

  public static String light() {
    sink = new byte[LIGHT_BYTES];
    return "light";
  }

  /** Keeps all that it allocates, for as long as it is told to hold. */
  public static String heavy() {
    List<byte[]> chunks = new ArrayList<>();
    while (chunks.size() * CHUNK_BYTES < HEAVY_BYTES) {
      chunks.add(new byte[CHUNK_BYTES]);
    }
    System.out.println("heavy");
    do {
      LockSupport.parkNanos(30_000_000);
    } while (holding);
    return "heavy " + chunks.size();
  }

  /** Stands in for a blocking query. */
  public static List<String> page(int number) {
    LockSupport.parkNanos(2_000_000);
    List<String> rows = new ArrayList<>(ROWS_PER_PAGE);
    for (int row = 0; row < ROWS_PER_PAGE; row++) {
      rows.add("Row " + row + " of page " + number + " in the statement of the account");
    }
    return rows;
  }
}
