package dev.allocpacer.threads;

/**
 * What pacing needs of the machine and the JVM. The simulator has its own. Only one method
 * allocates.
 */
public interface Host {
  long nanoTime();

  long maxHeapBytes();

  int processors();

  Thread currentThread();

  /** Returns the calling thread's allocated bytes, or -1 if the JVM does not count them. */
  long allocatedBytes();

  /** Returns any platform thread's, or -1. */
  long allocatedBytes(long threadId);

  /** Returns any platform thread's processor time, or -1. It allocates. */
  long cpuNanos(long threadId);

  boolean isVirtual(Thread thread);

  /** A carrier's counter includes what the virtual threads on it allocate. */
  boolean isCarrier(Thread thread);

  boolean isAlive(Thread thread);

  /** Tells whether the thread runs, or only waits for a processor. */
  boolean isRunnable(Thread thread);

  /** Returns how many threads a thread's pool may have, or 0 if that is unknown. It allocates. */
  int poolCapacity(Thread thread);

  void unpark(Thread thread);

  /** Has the allocation sites count, or not. */
  void arm(boolean on);
}
