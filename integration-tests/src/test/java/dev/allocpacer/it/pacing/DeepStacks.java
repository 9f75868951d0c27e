package dev.allocpacer.it.pacing;

import dev.allocpacer.it.safety.InAgentsJvm;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Allocates a fixed amount at the bottom of deep stacks, and catches overflows under locks. */
public final class DeepStacks {
  static final int KILOBYTES = 16 << 10;
  private static volatile Object sink;

  private DeepStacks() {}

  public static void main(String[] args) throws InterruptedException {
    InAgentsJvm.awaitAgent();
    for (Thread thread :
        List.of(
            new Thread(() -> descend(10), "w-shallow"),
            new Thread(null, () -> descend(1000), "w-deep", 8 << 20),
            new Thread(null, DeepStacks::overflowOften, "w-overflow", 256 << 10))) {
      thread.start();
      thread.join();
    }
    System.out.println("done");
  }

  private static void descend(int depth) {
    if (depth > 0) {
      descend(depth - 1);
      return;
    }
    for (int i = 0; i < KILOBYTES; i++) {
      sink = new byte[1008];
    }
  }

  private static void overflowOften() {
    for (int i = 0; i < 60; i++) {
      try {
        overflow(new ReentrantLock());
      } catch (StackOverflowError expected) {
        sink = expected;
      }
    }
  }

  private static void overflow(Lock lock) {
    lock.lock();
    try {
      sink = new byte[64];
    } finally {
      lock.unlock();
    }
    overflow(lock);
  }
}
