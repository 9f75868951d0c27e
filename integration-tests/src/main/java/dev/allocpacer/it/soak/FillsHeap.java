package dev.allocpacer.it.soak;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An application with a full heap. It prints {@code ready}, and {@link #SURVIVED} at its end.
 *
 * <ul>
 *   <li>{@code tight KB}: its live data leaves that much free. It makes a little garbage and never
 *       runs out, until a line arrives on stdin.
 *   <li>{@code overflow ROUNDS HOLD_MILLIS}: it fills the heap, catches the error, holds on and
 *       lets go, that often or until a line arrives. The property restMillis leaves the heap empty
 *       between rounds.
 * </ul>
 */
@SuppressWarnings("UnusedVariable") // The two fields keep objects alive.
public final class FillsHeap {
  /** It uses the JDK's formatting, streams and time, which a failed initialiser would break. */
  public static final String SURVIVED = "survived 1.50 [1, 2, 3] PT3S";

  private static final int PIECE_BYTES = 8192;
  private static final int ARRAY_HEADER_BYTES = 16;
  private static final long MILLISECOND = 1_000_000;

  private static volatile @Nullable Object sink;
  private static volatile @Nullable Object live;

  private FillsHeap() {}

  public static void main(String[] args) throws IOException {
    // Links these calls while there is heap for that.
    LockSupport.parkNanos(System.in.available());
    if (args[0].equals("tight")) {
      stayTight(Long.parseLong(args[1]) << 10);
    } else {
      overflow(Integer.parseInt(args[1]), Long.parseLong(args[2]));
    }
    List<Integer> sorted = List.of(3, 1, 2).stream().sorted().toList();
    System.out.printf(Locale.ROOT, "survived %.2f %s %s%n", 1.5, sorted, Duration.ofSeconds(3));
  }

  private static void stayTight(long freeBytes) throws IOException {
    List<byte[]> pieces = new ArrayList<>(100_000);
    live = pieces;
    System.gc();
    Runtime heap = Runtime.getRuntime();
    long spare = heap.maxMemory() - heap.totalMemory() + heap.freeMemory() - freeBytes;
    for (long left = spare / PIECE_BYTES; left > 0; left--) {
      pieces.add(new byte[PIECE_BYTES - ARRAY_HEADER_BYTES]);
    }
    System.gc();
    System.out.println("ready");
    while (System.in.available() == 0) {
      for (int i = 0; i < 20; i++) {
        sink = new byte[1000];
      }
      LockSupport.parkNanos(10 * MILLISECOND);
    }
    pieces.clear();
  }

  private static void overflow(int rounds, long holdMillis) throws IOException {
    long restMillis = Long.getLong("restMillis", 0);
    System.out.println("ready");
    for (int round = 0; round < rounds && System.in.available() == 0; round++) {
      try {
        while (true) {
          live = new Object[] {live, new byte[2000]};
        }
      } catch (OutOfMemoryError full) {
        LockSupport.parkNanos(holdMillis * MILLISECOND);
        live = null;
      }
      LockSupport.parkNanos(restMillis * MILLISECOND);
    }
  }
}
