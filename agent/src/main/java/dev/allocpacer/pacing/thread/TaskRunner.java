package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.task.Task;
import org.jspecify.annotations.Nullable;

/** A task on one thread, as the queue sees it. The thread reuses its {@link Task} objects. */
public final class TaskRunner implements Claim.Runner {
  private final ThreadState thread;
  private final Task task;
  private final long serial;

  public TaskRunner(ThreadState thread, Task task, long serial) {
    this.thread = thread;
    this.task = task;
    this.serial = serial;
  }

  @Override
  public boolean attach(Claim claim) {
    return task.attach(claim, serial);
  }

  @Override
  public long allocatedBytes() {
    long bytes = isHolder() ? task.bytes(thread.observedBytes()) : 0;
    return task.serial() == serial && thread.isAlive() ? bytes : -1;
  }

  @Override
  public boolean isEstimated() {
    return thread.isVirtual();
  }

  @Override
  public long cpuNanos() {
    return thread.cpuNanos();
  }

  @Override
  public boolean isWaiting() {
    return thread.isWaiting();
  }

  @Override
  public @Nullable Identity identity() {
    return isHolder() ? thread.lastIdentity() : null;
  }

  @Override
  public void wake() {
    thread.wake();
  }

  /** Tells whether the thread is at this task, and not in an inner one with a place of its own. */
  private boolean isHolder() {
    return task.equals(thread.tasks().holder());
  }
}
