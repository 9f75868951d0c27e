package dev.allocpacer.it.workload;

import java.util.Arrays;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What the hogs and the requests of one {@link HardCases} run have in common. */
final class Shared {
  static final int MB = 1 << 20;

  record Leaked(@Nullable Leaked next, Node entry) {}

  final HardCase chosen;
  final Node[] cache;

  /** Virtual threads in that case, and platform threads otherwise. */
  final ThreadFactory taskThreads;

  final Object lock = new Object();
  final AtomicLong batchOperations = new AtomicLong();
  final AtomicInteger hogsDied = new AtomicInteger();
  final AtomicInteger requestsFailed = new AtomicInteger();
  final AtomicReference<@Nullable Leaked> leaked = new AtomicReference<>();
  volatile boolean running = true;
  volatile long outOfMemoryAtNanos;

  /** Written before the hogs start. */
  long hogsStartedAtNanos;

  Shared(HardCase chosen) throws ReflectiveOperationException {
    this.chosen = chosen;
    taskThreads = chosen == HardCase.VIRTUAL ? VirtualThreads.factory() : Thread::new;
    cache = new Node[(int) ((long) chosen.liveMb * MB / Node.measureEntryBytes())];
    Arrays.setAll(cache, i -> Node.newEntry());
  }

  /** Must not allocate. */
  void onOutOfMemory(AtomicInteger casualties) {
    if (chosen == HardCase.LEAK && running) {
      outOfMemoryAtNanos = System.nanoTime();
      stop();
    }
    casualties.incrementAndGet();
  }

  void stop() {
    running = false;
    leaked.set(null);
    if (chosen == HardCase.LEAK) {
      Arrays.fill(cache, null); // Makes room for the result even if a hog puts the leak back.
    }
  }
}
