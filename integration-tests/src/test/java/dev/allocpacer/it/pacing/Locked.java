package dev.allocpacer.it.pacing;

import dev.allocpacer.Pacing;
import dev.allocpacer.it.safety.InAgentsJvm;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Allocates under each kind of lock, in a callee, and prints the waits inside and afterwards. */
public final class Locked {
  private static volatile Object sink;

  private Locked() {}

  public static void main(String[] args) {
    InAgentsJvm.awaitAgent();

    ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
    for (Lock lock : List.of(new ReentrantLock(), shared.readLock(), shared.writeLock())) {
      measure(
          () -> {
            lock.lock();
            allocate();
            lock.unlock();
          });
    }
    measure(
        () -> {
          synchronized (shared) {
            allocate();
          }
        });
  }

  private static void measure(Runnable locked) {
    Pacing.Scope scope = Pacing.scope("work");
    boolean inside;
    try (scope) {
      locked.run();
      inside = !scope.waited().isZero();
    }
    System.out.println("inside " + inside + ", afterwards " + !scope.waited().isZero());
  }

  private static void allocate() {
    for (int i = 0; i < 400; i++) {
      sink = new byte[4000];
    }
  }
}
