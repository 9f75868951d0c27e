package dev.allocpacer.hook;

import org.jspecify.annotations.Nullable;

/** The agent's side of {@link AllocPacerHook}. It is called on application threads. */
public abstract class AllocPacerRuntime {
  /** The thread's countdown ran out at a site that is about to allocate {@code bytes}. */
  public static final int REFILL = 0;

  public static final int TASK_BOUNDARY = 1;

  /** The subject is the lock's synchronizer. */
  public static final int LOCKING = 2;

  public static final int RESERVE_DIRECT = 3;
  public static final int THREAD_EXIT = 4;

  /** The subject is the request or the runnable, or null if the thread has found no work. */
  public static final int TASK_START = 5;

  /** What {@link #on} threw. The hook has then disconnected this runtime. */
  public volatile @Nullable Throwable fault;

  /** One entry for all events, so that one guard in the hook covers them. */
  public abstract void on(int event, @Nullable Object subject, long bytes);
}
