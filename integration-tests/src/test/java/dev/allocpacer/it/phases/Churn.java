package dev.allocpacer.it.phases;

import dev.allocpacer.it.safety.InAgentsJvm;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Random;

/**
 * Turns over live data of about half a 128 MB heap, then asks for a collection and lets the
 * collector come to rest, so that no cycle is in flight at exit.
 */
final class Churn {
  static final String HEAP = "128m";

  static final String RESTED = "rested=";
  private static final int LIVE_OBJECTS = 50_000;
  private static final int ROUNDS = 250_000;

  private static volatile Object garbage;

  public static void main(String[] args) throws InterruptedException {
    InAgentsJvm.awaitStateFile();
    System.out.println("{\"startedMillis\":" + System.currentTimeMillis() + "}");
    turnOver(ROUNDS);
    System.gc();
    long before;
    do {
      before = collections();
      Thread.sleep(150);
    } while (collections() != before);
    System.out.println(RESTED + System.currentTimeMillis());
  }

  static void turnOver(int rounds) {
    Object[] live = new Object[LIVE_OBJECTS];
    Random random = new Random(1);
    for (int round = 0; round < rounds; round++) {
      live[random.nextInt(LIVE_OBJECTS)] = new byte[1000];
      garbage = new byte[200];
    }
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
