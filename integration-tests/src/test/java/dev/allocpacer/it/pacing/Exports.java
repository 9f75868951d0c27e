package dev.allocpacer.it.pacing;

import dev.allocpacer.Pacing;
import dev.allocpacer.it.safety.InAgentsJvm;
import dev.allocpacer.it.workload.VirtualThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Heavy tasks that each keep a share of the heap until they end. The first argument names a
 * scenario, and the second says whether tasks run on platform or on virtual threads. An error in
 * any task ends the program with exit code 1.
 */
public final class Exports {
  private static final int ROW_BYTES = 1024;
  private static final int ARRAY_HEADER_BYTES = 16;
  private static ThreadFactory threads = Thread::new;

  private Exports() {}

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(Exports::fail);
    InAgentsJvm.awaitAgent();
    if (args[1].equals("virtual")) {
      threads = VirtualThreads.factory();
    }
    switch (args[0]) {
      case "fit" -> fit();
      case "crowd" -> crowd();
      case "stampede" -> stampede();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void fail(Thread thread, Throwable fault) {
    try {
      fault.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** Four tasks hold a fifth of the heap in all, and none ends before all have their rows. */
  private static void fit() throws InterruptedException {
    for (int round = 0; round < 3; round++) {
      Phaser allLoaded = new Phaser(4);
      runAll(4, () -> export(5, allLoaded::arriveAndAwaitAdvance));
    }
  }

  /**
   * One task keeps over half of the heap until a second one, which would not fit beside it, is seen
   * to wait. The pressure then passes the 0.4 at which the manual has a server refuse work. Prints
   * how long a light task waits meanwhile.
   */
  private static void crowd() throws InterruptedException {
    Phaser loaded = new Phaser(2);
    Phaser released = new Phaser(2);
    Runnable hold =
        () -> {
          loaded.arrive();
          released.arriveAndAwaitAdvance();
        };
    Thread first = start(() -> export(52, hold));
    loaded.arriveAndAwaitAdvance();
    Thread second = start(() -> export(52, () -> {}));
    while (!InAgentsJvm.isParked(second) || Pacing.pressure() <= 0.4) {
      Thread.sleep(5);
    }

    Pacing.Scope light = Pacing.scope("row");
    try (light) {
      InAgentsJvm.sink = new byte[20_000];
    }
    System.out.println("the light task waited " + light.waited());
    released.arrive();
    first.join();
    second.join();
  }

  /**
   * Twelve tasks that would hold nearly twice the heap arrive at once, in a JVM that knows none.
   */
  private static void stampede() throws InterruptedException {
    runAll(12, () -> inScope(Exports::readPages));
  }

  /** Waits for a remote database before each page, so that unpaced the tasks grow side by side. */
  private static void readPages() {
    List<Object> pages = new ArrayList<>();
    while (pages.size() < 15) {
      LockSupport.parkNanos(10_000_000);
      pages.add(rows(1));
    }
    System.out.println("exported " + pages.size());
  }

  private static void export(int percentOfHeap, Runnable whileLoaded) {
    inScope(
        () -> {
          List<byte[]> rows = rows(percentOfHeap);
          whileLoaded.run();
          System.out.println("exported " + rows.size());
        });
  }

  private static void inScope(Runnable work) {
    Pacing.Scope scope = Pacing.scope("export");
    try (scope) {
      work.run();
    }
  }

  static List<byte[]> rows(int percentOfHeap) {
    List<byte[]> rows = new ArrayList<>();
    long count = Runtime.getRuntime().maxMemory() * percentOfHeap / 100 / ROW_BYTES;
    while (rows.size() < count) {
      rows.add(new byte[ROW_BYTES - ARRAY_HEADER_BYTES]);
    }
    return rows;
  }

  private static Thread start(Runnable task) {
    Thread thread = threads.newThread(task);
    thread.start();
    return thread;
  }

  private static void runAll(int count, Runnable task) throws InterruptedException {
    for (Thread thread : Stream.generate(() -> start(task)).limit(count).toList()) {
      thread.join();
    }
  }
}
