package dev.allocpacer.threads;

import dev.allocpacer.frameworks.ThreadPools;
import dev.allocpacer.hook.AllocPacerHook;
import java.util.concurrent.locks.LockSupport;

/** The JVM that the agent is in. */
public final class JvmHost implements Host {
  private final long maxHeapBytes;

  public JvmHost(long maxHeapBytes) {
    this.maxHeapBytes = maxHeapBytes;
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public long maxHeapBytes() {
    return maxHeapBytes;
  }

  @Override
  public int processors() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Override
  public Thread currentThread() {
    return Thread.currentThread();
  }

  @Override
  public long allocatedBytes() {
    return JvmThreads.allocatedBytes();
  }

  @Override
  public long allocatedBytes(long threadId) {
    return JvmThreads.allocatedBytes(threadId);
  }

  @Override
  public long cpuNanos(long threadId) {
    return JvmThreads.cpuNanos(threadId);
  }

  @Override
  public boolean isVirtual(Thread thread) {
    return JvmThreads.isVirtual(thread);
  }

  @Override
  public boolean isCarrier(Thread thread) {
    return JvmThreads.isCarrier(thread);
  }

  @Override
  public boolean isAlive(Thread thread) {
    return thread.isAlive();
  }

  @Override
  public boolean isRunnable(Thread thread) {
    return thread.getState() == Thread.State.RUNNABLE;
  }

  @Override
  public int poolCapacity(Thread thread) {
    return ThreadPools.capacityOf(thread);
  }

  @Override
  public void unpark(Thread thread) {
    LockSupport.unpark(thread);
  }

  @Override
  public void arm(boolean on) {
    AllocPacerHook.arm(on);
  }
}
