package dev.allocpacer.frameworks;

/** What a method's running tells the agent. */
public enum Event {
  /** It runs its first argument as a pool's task, and is never called within another task. */
  JOB,
  /** It runs {@code this} in the same way. */
  OWN_JOB,
  /** It gives its first argument to {@code this}, a pool, which will run that very object. */
  HAND_OVER,
  /** It does the same with its second argument. */
  HAND_OVER_SECOND,
  /** It gives {@code this}, a fork-join task, to the current pool. */
  FORK,
  /** It leaves {@code this} to be handed over or run later, by any thread. */
  SUSPEND,
  /** It starts {@code this}, a virtual thread. */
  START,
  /**
   * It runs {@code this}, or if static its first argument, which may have been handed over. It
   * never throws.
   */
  HANDED,
  /** It is called when a pool's task has ended, and returns the next one. */
  NEXT_JOB,
  /** It runs its first argument, a worker of the JDK's executor, beginning with its first task. */
  WORKER,
  /** It runs {@code this}, a fork-join task, perhaps within another task. It never throws. */
  PIECE,
  /** It runs its first argument on a thread that has been selecting. It never throws. */
  SELECTED,
  /** It waits for an element of {@code this}, if that is a blocking queue, and returns it. */
  TAKE,
  /** It serves its first argument, perhaps within another request. */
  REQUEST,
  /** It runs its second argument as all that a thread does. */
  THREAD_BODY,
  THREAD_EXIT,
  /** It takes, or may take, the lock behind {@code this}. */
  LOCK,
  /** It reserves as much direct memory as its second argument says. */
  DIRECT_MEMORY,
  /** It constructs a Micrometer registry. */
  NEW_REGISTRY,
  /** It uses a Micrometer registry, which may have been constructed before the agent listened. */
  USED_REGISTRY
}
