package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Node.APPROXIMATE_ENTRY_BYTES;
import static dev.allocpacer.it.workload.Schedule.SECOND;
import static dev.allocpacer.it.workload.Shared.MB;
import static dev.allocpacer.it.workload.Traffic.CHURN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One batch worker of {@link HardCases}. An operation allocates about 2 KB; larger ones count as
 * several.
 */
final class Hog implements Runnable {
  private static final int LEAK_EVERY = Integer.getInteger("leakEvery", 2);
  private static final @Nullable Integer ONLY_JDK_CALL = Integer.getInteger("jdkCall");
  private static final @Nullable Integer MB_PER_SECOND = Integer.getInteger("hogMbPerS");
  private static final int JDK_CALLS = 7;
  private static final int OPERATIONS_PER_STEP = 64;

  private final Shared shared;
  private final Runnable step;
  private final SplittableRandom random;
  private final @Nullable Object[] recent = new Object[4];
  private final @Nullable Object[] kept;
  private final String text = "x".repeat(APPROXIMATE_ENTRY_BYTES / 2);
  private final long[] numbers = new long[APPROXIMATE_ENTRY_BYTES / Long.BYTES];
  private final StringBuilder builder = new StringBuilder();
  private final Map<Integer, Long> map = new HashMap<>();
  private long operation;
  private long nextStepDue;

  Hog(Shared shared, int seed) {
    this.shared = shared;
    random = new SplittableRandom(seed);
    kept = new Object[shared.chosen == HardCase.JDK_ONLY ? 16_384 : 0];
    step =
        switch (shared.chosen) {
          case JDK_ONLY -> this::allocateInsideJdk;
          case CROWD -> () -> runModestly(12, CHURN);
          case CHURN_THREADS -> () -> runTask(1024);
          case VIRTUAL -> () -> runTask(256);
          case LOCK -> this::allocateUnderLock;
          case HUMONGOUS -> this::allocateHugeArray;
          case BURSTS -> this::runInBursts;
          case DIRECT -> this::allocateDirectBuffer;
          case LEAK -> this::leak;
          case FULL_BUT_FINE -> () -> runModestly(50, Integer.MAX_VALUE);
        };
  }

  @Override
  public void run() {
    nextStepDue = System.nanoTime() + random.nextLong(SECOND / 100);
    try {
      while (shared.running) {
        long before = operation;
        step.run();
        shared.batchOperations.addAndGet(operation - before);
      }
    } catch (OutOfMemoryError e) {
      shared.onOutOfMemory(shared.hogsDied);
    }
  }

  private void allocateInsideJdk() {
    int call = ONLY_JDK_CALL != null ? ONLY_JDK_CALL : random.nextInt(JDK_CALLS);
    for (int i = 0; i < OPERATIONS_PER_STEP; i++) {
      Object result = callJdk(call);
      remember(result);
      if (operation % CHURN == 0) {
        kept[random.nextInt(kept.length)] = result;
      }
    }
  }

  private @Nullable Object callJdk(int call) {
    return switch (call) {
      case 0 -> text.repeat(2);
      case 1 -> text.concat(text);
      case 2 -> {
        builder.setLength(0);
        builder.trimToSize();
        yield builder.append(text, 0, 256).append(text, 0, 512).toString();
      }
      case 3 -> Arrays.copyOf(numbers, numbers.length);
      case 4 -> numbers.clone();
      case 5 -> {
        for (int i = 0; i < 85; i++) {
          recent[i % recent.length] = Long.valueOf(operation + 1000 + i);
        }
        yield recent[0];
      }
      case 6 -> {
        map.clear();
        for (int i = 0; i < 24; i++) {
          map.put(1000 + i, operation);
        }
        yield map.get(1000);
      }
      default -> throw new IllegalArgumentException("no such jdkCall: " + call);
    };
  }

  /** Keeps to a rate, and like a polling worker does not make up for time that it has lost. */
  private void runModestly(int defaultMbPerSecond, int churn) {
    int mbPerSecond = MB_PER_SECOND != null ? MB_PER_SECOND : defaultMbPerSecond;
    long interval = SECOND * OPERATIONS_PER_STEP * APPROXIMATE_ENTRY_BYTES / MB / mbPerSecond;
    Schedule.sleepUntil(nextStepDue);
    allocateEntries(OPERATIONS_PER_STEP, churn);
    nextStepDue = Math.max(nextStepDue + interval, System.nanoTime());
  }

  private void runTask(int operations) {
    Thread thread = shared.taskThreads.newThread(() -> allocateEntries(operations, CHURN));
    thread.setName(Thread.currentThread().getName() + "-task");
    thread.setUncaughtExceptionHandler((t, e) -> shared.hogsDied.incrementAndGet());
    thread.start();
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void allocateUnderLock() {
    synchronized (shared.lock) {
      allocateEntries(16, CHURN);
    }
    allocateEntries(16, CHURN);
  }

  private void allocateHugeArray() {
    byte[] array = new byte[random.nextInt(4 * MB, 16 * MB)];
    recent[random.nextInt(recent.length)] = array;
    operation += array.length / APPROXIMATE_ENTRY_BYTES;
  }

  private void runInBursts() {
    long second = (System.nanoTime() - shared.hogsStartedAtNanos) / SECOND;
    if (second % 2 == 0) {
      allocateEntries(OPERATIONS_PER_STEP, CHURN);
    } else {
      Schedule.sleepUntil(shared.hogsStartedAtNanos + (second + 1) * SECOND);
    }
  }

  private void allocateDirectBuffer() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(MB / 4);
    recent[random.nextInt(recent.length)] = buffer;
    operation += buffer.capacity() / APPROXIMATE_ENTRY_BYTES;
  }

  private void leak() {
    allocateEntries(LEAK_EVERY - 1, CHURN);
    Node entry = Node.newEntry();
    shared.leaked.updateAndGet(head -> new Shared.Leaked(head, entry));
    operation++;
  }

  private void allocateEntries(int count, int churn) {
    for (int i = 0; i < count; i++) {
      Node entry = Node.newEntry();
      remember(entry);
      if (operation % churn == 0) {
        shared.cache[random.nextInt(shared.cache.length)] = entry;
      }
    }
  }

  /** Counts an operation and lets its result escape, so that the compiler cannot remove it. */
  private void remember(@Nullable Object result) {
    recent[(int) (++operation % recent.length)] = result;
  }
}
