package dev.allocpacer.pacing.admission;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.queue.HeavyTasks;
import dev.allocpacer.pacing.signal.RefillStats;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.SharedTask;
import dev.allocpacer.pacing.thread.TaskRunner;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import java.util.function.Consumer;

/**
 * Finds the tasks that have become heavy. While the sites are disarmed only the JVM's counters show
 * them, and those are read only when enough has been allocated for there to be one.
 */
final class TaskScan implements Consumer<ThreadState> {
  /** The threads are looked at each time that this many heavy tasks' worth has been allocated. */
  private static final int HEAVY_TASKS_PER_SCAN = 4;

  /** Listing a task allocates, which could stall the controller with less of the heap free. */
  private static final int SPARE_DIVISOR = 32;

  private final ThreadTable threads;
  private final HeavyTasks tasks;
  private final RefillStats stats;
  private final VirtualAllocation virtual = new VirtualAllocation();

  private long lastNanos;
  private long allocatedAtScan;
  private long collectionsAtScan;
  private long carrierBytes;

  TaskScan(ThreadTable threads, HeavyTasks tasks, RefillStats stats, long nowNanos) {
    this.threads = threads;
    this.tasks = tasks;
    this.stats = stats;
    lastNanos = nowNanos;
  }

  static boolean hasSpareMemory(HeapReading heap) {
    return heap.freeBytes() > heap.maxBytes / SPARE_DIVISOR;
  }

  /** Takes all that the JVM has allocated. Looks if that is due, and returns whether it did. */
  boolean update(HeapReading heap, long allocatedBytes, boolean armed) {
    if (!armed) {
      virtual.disarmed();
    }
    // After a collection, the data of a task that is not listed would pass for the rest.
    boolean due =
        allocatedBytes - allocatedAtScan > HEAVY_TASKS_PER_SCAN * tasks.heavyBytes()
            || heap.collections() != collectionsAtScan;
    if (!due || !hasSpareMemory(heap)) {
      return false;
    }
    long carriedBefore = carrierBytes;
    double seconds = (heap.nowNanos - lastNanos) / 1e9;
    lastNanos = heap.nowNanos;
    allocatedAtScan = allocatedBytes;
    collectionsAtScan = heap.collections();
    carrierBytes = 0;
    threads.forEach(this);
    long carriedBytes = Math.max(0, carrierBytes - carriedBefore);
    virtual.add(carriedBytes, stats.takeEstimatedBytes(), seconds, armed);
    return true;
  }

  @Override
  public void accept(ThreadState thread) {
    if (thread.isCarrier()) {
      carrierBytes += thread.observedBytes();
      return;
    }
    Task task = thread.tasks().holder();
    long serial = task.serial();
    SharedTask shared = thread.part().open();
    if (task.wasBegun()
        && task.claim() == null
        && thread.part().taskBytes(task, thread.observedBytes()) > tasks.heavyBytes()) {
      try {
        tasks.add(
            shared != null ? shared : new TaskRunner(thread, task, serial),
            task.kind(),
            Claim.Stage.INSIDE,
            0);
      } catch (OutOfMemoryError heapIsFull) {
        // The next look finds the task again.
      }
    }
  }

  /** Returns the virtual threads' figures, as of the last look. */
  VirtualAllocation virtual() {
    return virtual;
  }
}
