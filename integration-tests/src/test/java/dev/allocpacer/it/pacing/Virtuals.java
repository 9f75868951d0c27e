package dev.allocpacer.it.pacing;

import dev.allocpacer.it.safety.InAgentsJvm;
import dev.allocpacer.it.workload.VirtualThreads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;

/**
 * Runs half a million short virtual threads, then heavy ones without, after and under a monitor.
 */
public final class Virtuals {
  private static volatile Object sink;

  private Virtuals() {}

  public static void main(String[] args) throws Exception {
    InAgentsJvm.awaitAgent();
    ThreadFactory factory = VirtualThreads.factory();
    Semaphore room = new Semaphore(1000);
    for (int i = 0; i < 500_000; i++) {
      room.acquire();
      factory.newThread(() -> allocate(1, room::release)).start();
    }
    room.acquire(1000);
    start(factory, "heavy-free", () -> allocate(2000, () -> {})).join();
    start(factory, "heavy-left", Virtuals::allocateAfterAMonitor).join();
    CountDownLatch allocated = new CountDownLatch(1);
    start(
        factory,
        "heavy-pinned",
        () -> {
          synchronized (Virtuals.class) {
            allocate(2000, allocated::countDown);
            // On leaving, it would rightly wait for what it owes.
            new Semaphore(0).acquireUninterruptibly();
          }
        });
    allocated.await();
  }

  /**
   * It runs once, so it is interpreted, and its frame keeps the slot of the monitor that it left.
   */
  private static void allocateAfterAMonitor() {
    synchronized (Virtuals.class) {
      sink = Virtuals.class;
    }
    allocate(2000, () -> {});
  }

  private static Thread start(ThreadFactory factory, String name, Runnable task) {
    Thread thread = factory.newThread(task);
    thread.setName(name);
    thread.start();
    return thread;
  }

  private static void allocate(int arrays, Runnable then) {
    for (int i = 0; i < arrays; i++) {
      sink = new byte[2000];
    }
    then.run();
  }
}
