package dev.allocpacer.it.leak;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread leaks strings and another makes more of them as garbage, until a line is read. The
 * leak slows down at 72 % of the heap and stops short of filling it, so a busy machine has time.
 */
final class Leaking {
  private static final List<String> KEPT = new ArrayList<>();
  private static final long PERCENT_BYTES = Runtime.getRuntime().maxMemory() / 100;
  private static final int STRING_BYTES = 4000;

  static volatile Object sink;

  private Leaking() {}

  public static void main(String[] args) throws IOException {
    start("auditor", Leaking::leak);
    start("reporter", Leaking::churn);
    System.in.read();
  }

  private static void start(String name, Runnable step) {
    Thread thread =
        new Thread(
            () -> {
              while (true) {
                step.run();
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }

  private static void leak() {
    System.gc();
    long percent =
        (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / PERCENT_BYTES;
    for (int i = 0; percent < 89 && i < PERCENT_BYTES / STRING_BYTES; i++) {
      KEPT.add("x".repeat(STRING_BYTES));
    }
    sleep(percent < 72 ? 30 : 600);
  }

  private static void churn() {
    for (int i = 0; i < 50; i++) {
      sink = "y".repeat(STRING_BYTES);
    }
    sleep(5);
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
