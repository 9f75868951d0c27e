package dev.allocpacer.it.pacing;

import dev.allocpacer.Pacing;
import dev.allocpacer.it.safety.InAgentsJvm;
import dev.allocpacer.it.workload.VirtualThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Heavy tasks that each keep a share of the heap until they end. The first argument names a
 * scenario, and the second says whether tasks run on platform or on virtual threads. An error in
 * any task ends the program with exit code 1.
 */
public final class Exports {
  /** The {@code max-concurrent} that the scenario {@code slots} expects. */
  static final int SLOTS = 2;

  static final int STAGE_QUEUE_ROWS = 100;

  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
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
      case "slots" -> slots();
      case "stages" -> stages();
      case "arrays" -> arrays();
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
    Thread first = start(() -> exportInStep(hold));
    loaded.arriveAndAwaitAdvance();
    Thread second = start(() -> exportInStep(() -> {}));
    // The task also parks between its pages, but with no blocker.
    while (LockSupport.getBlocker(second) == null || Pacing.pressure() <= 0.4) {
      Thread.sleep(5);
    }

    serveLightTask("row");
    released.arrive();
    first.join();
    second.join();
  }

  /**
   * Five tasks would fit together. Each stays loaded until all five stand still and a light task of
   * the same name has run. Prints how many were loaded then.
   */
  private static void slots() throws InterruptedException {
    AtomicInteger loaded = new AtomicInteger();
    Semaphore released = new Semaphore(0);
    Runnable hold =
        () -> {
          loaded.incrementAndGet();
          released.acquireUninterruptibly();
        };
    List<Thread> tasks = startAll(5, () -> export(3, hold));
    while (loaded.get() < SLOTS || !tasks.stream().allMatch(InAgentsJvm::isParked)) {
      Thread.sleep(5);
    }

    serveLightTask("export");
    System.out.println("loaded at once " + loaded);
    released.release(tasks.size());
    for (Thread task : tasks) {
      task.join();
    }
  }

  /**
   * Two jobs of one class hold half of the heap in the end. A short queue joins them, so neither
   * can get far ahead of the other.
   */
  private static void stages() throws InterruptedException, ExecutionException {
    BlockingQueue<Boolean> between = new ArrayBlockingQueue<>(STAGE_QUEUE_ROWS);
    ExecutorService pool = Executors.newFixedThreadPool(2);
    List<Future<Integer>> stages =
        Stream.of(true, false).map(first -> pool.submit(() -> runStage(first, between))).toList();
    for (Future<Integer> stage : stages) {
      System.out.println("exported " + stage.get());
    }
    pool.shutdown();
  }

  private static int runStage(boolean first, BlockingQueue<Boolean> between)
      throws InterruptedException {
    List<byte[]> rows = new ArrayList<>();
    while (rows.size() < rowsIn(25)) {
      if (first) {
        between.put(true);
      } else {
        between.take();
      }
      rows.add(newRow());
    }
    return rows.size();
  }

  /**
   * A cache of 55 % of the heap survives a collection and is then dropped. Tasks ask for an array
   * of half of the heap, which now fits, and then for one of twice the heap.
   */
  private static void arrays() throws InterruptedException {
    InAgentsJvm.sink = rows(55);
    System.gc();
    Controller.find().awaitTicks(3);
    InAgentsJvm.sink = null;
    for (int percentOfHeap : new int[] {50, 50, 200}) {
      start(() -> inScope(() -> askForArray(percentOfHeap))).join();
    }
  }

  private static void askForArray(int percentOfHeap) {
    try {
      InAgentsJvm.sink = new byte[rowsIn(percentOfHeap) * ROW_BYTES];
      InAgentsJvm.sink = null;
      System.out.println("allocated");
    } catch (OutOfMemoryError refused) {
      System.out.println(refused.getMessage());
    }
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

  private static void serveLightTask(String name) {
    Pacing.Scope light = Pacing.scope(name);
    try (light) {
      InAgentsJvm.sink = new byte[20_000];
    }
    System.out.println("the light task waited " + light.waited());
  }

  /**
   * Loads 52 % of the heap, a page for each tick, so that it cannot outrun a starved controller.
   */
  private static void exportInStep(Runnable whileLoaded) {
    Controller controller = Controller.find();
    inScope(
        () -> {
          List<Object> pages = new ArrayList<>();
          while (pages.size() < 13) {
            pages.add(rows(4));
            controller.awaitTicks(1);
          }
          whileLoaded.run();
          System.out.println("exported " + pages.size());
        });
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

  private static List<byte[]> rows(int percentOfHeap) {
    List<byte[]> rows = new ArrayList<>();
    while (rows.size() < rowsIn(percentOfHeap)) {
      rows.add(newRow());
    }
    return rows;
  }

  private static int rowsIn(int percentOfHeap) {
    return (int) (HEAP_BYTES * percentOfHeap / 100 / ROW_BYTES);
  }

  private static byte[] newRow() {
    return new byte[ROW_BYTES - ARRAY_HEADER_BYTES];
  }

  private static Thread start(Runnable task) {
    Thread thread = threads.newThread(task);
    thread.start();
    return thread;
  }

  private static List<Thread> startAll(int count, Runnable task) {
    return Stream.generate(() -> start(task)).limit(count).toList();
  }

  private static void runAll(int count, Runnable task) throws InterruptedException {
    for (Thread thread : startAll(count, task)) {
      thread.join();
    }
  }
}
