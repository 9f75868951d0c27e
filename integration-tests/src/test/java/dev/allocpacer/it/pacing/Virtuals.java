package dev.allocpacer.it.pacing;

import dev.allocpacer.it.workload.VirtualThreads;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;

/** Runs a million short virtual threads, then heavy ones with and without a monitor. */
public final class Virtuals {
  private static volatile Object sink;

  private Virtuals() {}

  public static void main(String[] args) throws Exception {
    ThreadFactory factory = VirtualThreads.factory();
    Semaphore room = new Semaphore(1000);
    for (int i = 0; i < 1_000_000; i++) {
      room.acquire();
      factory.newThread(() -> allocate(1, room::release)).start();
    }
    room.acquire(1000);
    run(factory, "heavy-free", () -> allocate(2000, () -> {}));
    run(
        factory,
        "heavy-pinned",
        () -> {
          synchronized (Virtuals.class) {
            allocate(2000, () -> {});
          }
        });
  }

  private static void run(ThreadFactory factory, String name, Runnable task) throws Exception {
    Thread thread = factory.newThread(task);
    thread.setName(name);
    thread.start();
    thread.join();
  }

  private static void allocate(int arrays, Runnable then) {
    for (int i = 0; i < arrays; i++) {
      sink = new byte[2000];
    }
    then.run();
  }
}
