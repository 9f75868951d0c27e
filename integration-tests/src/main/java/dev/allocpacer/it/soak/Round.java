package dev.allocpacer.it.soak;

import dev.allocpacer.Pacing;
import dev.allocpacer.it.workload.Node;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** One pass through every kind of load, with a light request thread beside it throughout. */
final class Round {
  /** Far beyond any wait that the agent may impose. */
  private static final Duration HUNG = Duration.ofSeconds(30);

  private static final long MILLISECOND = 1_000_000;

  private record Load(String pool, int threads, Runnable step) {}

  /** About 150 MB. */
  private final Object[] cache = new Object[75_000];

  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicLong slowestRequestNanos = new AtomicLong();
  private final List<Load> loads;

  Round(Plugins plugins, ThreadFactory taskThreads) {
    Arrays.setAll(cache, i -> Node.newEntry());
    loads =
        List.of(
            new Load("idle", 0, () -> {}),
            new Load("flood", 3, () -> allocate(256)),
            new Load("crowd", 200, this::allocateModestly),
            new Load("spawner", 3, () -> runTask(Thread::new)),
            new Load("virtual", 3, () -> runTask(taskThreads)),
            new Load("scoped", 3, this::allocateInNewScope),
            new Load("locking", 3, this::allocateUnderLock),
            new Load("direct", 2, () -> ByteBuffer.allocateDirect(1 << 18).put((byte) 1)),
            new Load("plugin", 2, plugins::allocateInNewLoader),
            new Load("limited", 2, () -> allocate(256)));
  }

  /** Returns the slowest request's time, and throws if a thread hangs. */
  Duration run(Duration length) throws InterruptedException {
    for (Load load : loads) {
      long endNanos = System.nanoTime() + length.toNanos() / loads.size();
      List<Thread> threads = new ArrayList<>();
      threads.add(repeat("request-0", this::serveRequest, endNanos));
      for (int i = 0; i < load.threads; i++) {
        threads.add(repeat(load.pool + "-" + i, load.step, endNanos));
      }
      for (Thread thread : threads) {
        thread.join(Math.max(0, endNanos - System.nanoTime()) / MILLISECOND + HUNG.toMillis());
        if (thread.isAlive()) {
          IllegalStateException hang = new IllegalStateException(thread.getName() + " hangs here");
          hang.setStackTrace(thread.getStackTrace());
          throw hang;
        }
      }
    }
    return Duration.ofNanos(slowestRequestNanos.get());
  }

  private static Thread repeat(String name, Runnable step, long endNanos) {
    Thread thread =
        new Thread(
            () -> {
              while (System.nanoTime() - endNanos < 0) {
                step.run();
              }
            },
            name);
    thread.start();
    return thread;
  }

  private void serveRequest() {
    long dueNanos = System.nanoTime() + MILLISECOND;
    LockSupport.parkNanos(MILLISECOND);
    allocate(8);
    slowestRequestNanos.accumulateAndGet(System.nanoTime() - dueNanos, Math::max);
  }

  private void allocateModestly() {
    allocate(64);
    LockSupport.parkNanos(10 * MILLISECOND);
  }

  private void runTask(ThreadFactory threads) {
    Executor onNewThread =
        task -> {
          Thread thread = threads.newThread(task);
          thread.setName(newName());
          thread.start();
        };
    CompletableFuture.runAsync(() -> allocate(512), onNewThread).join();
  }

  private void allocateInNewScope() {
    Pacing.Scope scope = Pacing.scope(newName());
    try (scope) {
      allocate(512);
    }
  }

  private void allocateUnderLock() {
    lock.lock();
    try {
      allocate(16);
    } finally {
      lock.unlock();
    }
    allocate(16);
  }

  /** Has letters, so that the agent cannot fold it into a pool with the others. */
  private static String newName() {
    return Long.toString(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE), Character.MAX_RADIX);
  }

  private void allocate(int entries) {
    Node[] batch = new Node[entries];
    Arrays.setAll(batch, i -> Node.newEntry());
    for (int i = 0; i < entries; i += 8) {
      cache[ThreadLocalRandom.current().nextInt(cache.length)] = batch[i];
    }
  }
}
