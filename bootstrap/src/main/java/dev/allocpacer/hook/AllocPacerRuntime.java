package dev.allocpacer.hook;

import org.jspecify.annotations.Nullable;

/** The agent's side of {@link AllocPacerHook}. It is called on application threads. */
public abstract class AllocPacerRuntime {
  /** The thread's countdown ran out at a site that is about to allocate {@code bytes}. */
  public static final int REFILL = 0;

  public static final int JOB_ENDS = 1;

  /** The subject is the lock's synchronizer. */
  public static final int LOCKING = 2;

  public static final int RESERVE_DIRECT = 3;
  public static final int THREAD_EXIT = 4;

  /** With each of those that begin something, the subject is what the hook was given. */
  public static final int JOB_BEGINS = 5;

  public static final int WORKER_BEGINS = 6;
  public static final int PIECE_BEGINS = 7;
  public static final int PIECE_ENDS = 8;
  public static final int REQUEST_BEGINS = 9;
  public static final int REQUEST_ENDS = 10;
  public static final int THREAD_BEGINS = 11;

  /**
   * The subject is an array of the method's receiver, its arguments, and a place for the result of
   * a method that is to be skipped. The number of the site comes in place of bytes.
   */
  public static final int ROUTE_ENTERS = 12;

  /** The subject is such an array, with the method's own result in a fourth place. */
  public static final int ROUTE_EXITS = 13;

  public static final int DIRECT_REFUSED = 14;

  /** The subject is the queue. */
  public static final int TAKING = 15;

  /** The subject is what the queue gave, or null if it gave nothing. */
  public static final int TAKEN = 16;

  /** The subject is the task that a selecting thread begins, or null when that task has ended. */
  public static final int SELECTED = 17;

  /** The subject is the work. The identity hash of the pool comes in place of bytes. */
  public static final int HANDS_OVER = 18;

  /** With this and the next three, the subject is what the hook was given. */
  public static final int FORKS = 19;

  public static final int STARTS = 20;
  public static final int HANDED_BEGINS = 21;
  public static final int HANDED_ENDS = 22;

  /** How the message of the one error begins that {@link #on} throws for the application. */
  public static final String ABORT_PREFIX = "allocpacer:";

  /** What {@link #on} threw. The hook has then disconnected this runtime. */
  public volatile @Nullable Throwable fault;

  /** One entry for all events, so that one guard in the hook covers them. */
  public abstract void on(int event, @Nullable Object subject, long bytes);
}
