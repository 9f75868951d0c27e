package dev.allocpacer.it.routes;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What the handlers of all servers do. */
public final class Work {
  static final String HEAP = "256m";

  /** Many times what makes a task heavy, and more than the young generation holds. */
  static final long HEAVY_BYTES = 20 << 20;

  static final int LIGHT_BYTES = 100_000;

  /** A system property, which is what class loaders share. */
  static final String HOLD = "hold";

  private static final int CHUNK_BYTES = 1 << 14;

  static volatile @Nullable Object sink;

  private Work() {}

  static String light() {
    sink = new byte[LIGHT_BYTES];
    return "light";
  }

  /** Keeps all that it allocates, for as long as it is told to hold. */
  static String heavy() {
    List<byte[]> chunks = new ArrayList<>();
    while ((long) chunks.size() * CHUNK_BYTES < HEAVY_BYTES) {
      chunks.add(new byte[CHUNK_BYTES]);
    }
    System.out.println("heavy");
    do {
      LockSupport.parkNanos(30_000_000);
    } while (Boolean.getBoolean(HOLD));
    return "heavy " + chunks.size();
  }

  static String at(String path) {
    return path.contains("/heavy") ? heavy() : light();
  }
}
