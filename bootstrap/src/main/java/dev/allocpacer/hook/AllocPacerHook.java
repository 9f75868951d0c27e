package dev.allocpacer.hook;

import dev.allocpacer.hook.vm.DontInline;
import dev.allocpacer.hook.vm.ForceInline;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code calls. Disarmed, a site tests one field. Armed, it counts down an estimate of
 * its size and calls the runtime when the count runs out. No site passes the allocated object, so
 * escape analysis is unaffected, and no method here lets a throwable out.
 */
public final class AllocPacerHook {
  private static final int OBJECT_BYTES = 32;
  private static final int UNSIZED_BYTES = 256;
  private static final int ARRAY_HEADER_BYTES = 16;

  /** A compressed one, so that no array is overstated. Refills correct by the JVM's counter. */
  private static final int REFERENCE_BYTES = 4;

  private static final String VIRTUAL_THREAD = "java.lang.VirtualThread";

  /** A countdown this far below zero has nobody refilling it. */
  private static final long LOST_COUNTDOWN = -(1 << 20);

  /** Threads whose ids differ by a multiple of this share a countdown. */
  public static final int STRIPES = 1024;

  /** A stripe has a cache line to itself. */
  private static final int LONGS_PER_STRIPE = 8;

  /** After a stripe's countdown: where it began, and what the earlier ones counted in all. */
  private static final int BEGAN_AT = 1;

  private static final int COUNTED_BEFORE = 2;

  /** Not 0 while a thread on the stripe is in a task whose end only a queue can tell. */
  private static final int AWAITS_TAKING = 3;

  /**
   * Estimated bytes until the next refill, striped by thread id and updated without atomics.
   * Threads that share a stripe only move each other's refills, which then charge the true bytes.
   */
  private static final long[] COUNTDOWNS = new long[STRIPES * LONGS_PER_STRIPE];

  /** The field is read directly because a subclass may override {@code getId} and allocate. */
  private static final VarHandle THREAD_ID = findThreadId();

  /** Plain, so that they are no compiler barriers. The call on the armed path stops hoisting. */
  private static boolean armed;

  /** Sites count what is larger than this: everything while armed, and else only large arrays. */
  private static long countedAbove = Long.MAX_VALUE;

  private static volatile long largeArrayBytes = Long.MAX_VALUE;

  private static volatile @Nullable AllocPacerRuntime runtime;
  private static volatile @Nullable Consumer<Object> registryListener;
  private static volatile @Nullable Thread watcher;

  static {
    // Linking a VarHandle call allocates, so it has to happen before any site is hooked.
    idOf(Thread.currentThread());
  }

  private AllocPacerHook() {}

  /** Follows a {@code new}. */
  @ForceInline
  public static void object() {
    if (OBJECT_BYTES > countedAbove) {
      countDown(OBJECT_BYTES);
    }
  }

  /** Precedes a call that allocates an amount that the site cannot tell. */
  @ForceInline
  public static void unsized() {
    if (UNSIZED_BYTES > countedAbove) {
      countDown(UNSIZED_BYTES);
    }
  }

  /** Precedes an allocation whose size the site has worked out. */
  @ForceInline
  public static void bytes(long bytes) {
    if (bytes > countedAbove) {
      countDown(bytes);
    }
  }

  /** Precedes an array of one-byte elements. Like its siblings, it returns the length. */
  @ForceInline
  public static int array1(int length) {
    bytes(ARRAY_HEADER_BYTES + (long) length);
    return length;
  }

  @ForceInline
  public static int array2(int length) {
    bytes(ARRAY_HEADER_BYTES + 2L * length);
    return length;
  }

  @ForceInline
  public static int array4(int length) {
    bytes(ARRAY_HEADER_BYTES + 4L * length);
    return length;
  }

  @ForceInline
  public static int array8(int length) {
    bytes(ARRAY_HEADER_BYTES + 8L * length);
    return length;
  }

  @ForceInline
  public static int arrayOfReferences(int length) {
    bytes(ARRAY_HEADER_BYTES + (long) REFERENCE_BYTES * length);
    return length;
  }

  /** A pool's thread begins a task, or with null has found none. Calls need not be paired. */
  public static void jobBegins(@Nullable Object work) {
    tell(AllocPacerRuntime.JOB_BEGINS, work, 0);
  }

  public static void jobEnds() {
    tell(AllocPacerRuntime.JOB_ENDS, null, 0);
  }

  /** A worker of the JDK's executor starts, perhaps with a first task. */
  public static void workerBegins(Object worker) {
    tell(AllocPacerRuntime.WORKER_BEGINS, worker, 0);
  }

  /** A fork-join task begins. On any thread but such a pool's, it is part of the caller's task. */
  public static void pieceBegins(Object task) {
    if (Thread.currentThread() instanceof ForkJoinWorkerThread) {
      tell(AllocPacerRuntime.PIECE_BEGINS, task, 0);
    }
  }

  public static void pieceEnds() {
    if (Thread.currentThread() instanceof ForkJoinWorkerThread) {
      tell(AllocPacerRuntime.PIECE_ENDS, null, 0);
    }
  }

  /** This thread gives work to a pool. The runtime keeps neither of the two. */
  public static void handsOver(Object pool, @Nullable Object work) {
    // Whoever wakes a virtual thread submits it to the scheduler, in which nothing may be done.
    if (work != null && !isVirtualThreadScheduler(pool)) {
      tell(AllocPacerRuntime.HANDS_OVER, work, System.identityHashCode(pool));
    }
  }

  public static void forks(Object task) {
    tell(AllocPacerRuntime.FORKS, task, 0);
  }

  /** This thread leaves work to be resumed later, by whichever thread has its result. */
  public static void suspends(Object work) {
    tell(AllocPacerRuntime.HANDS_OVER, work, 0);
  }

  /** This thread starts a virtual thread. */
  public static void starts(Object thread) {
    tell(AllocPacerRuntime.STARTS, thread, 0);
  }

  /** Work begins that may have been handed over, on a thread that no pool's hook speaks for. */
  public static void handedBegins(Object work) {
    tell(AllocPacerRuntime.HANDED_BEGINS, work, 0);
  }

  public static void handedEnds(Object work) {
    tell(AllocPacerRuntime.HANDED_ENDS, work, 0);
  }

  private static boolean isVirtualThreadScheduler(Object pool) {
    return pool.getClass() == ForkJoinPool.class
        && ((ForkJoinPool) pool).getFactory().getClass().getName().startsWith(VIRTUAL_THREAD);
  }

  /** A thread that has been selecting runs a task itself. Each call is paired with its end. */
  public static void selectedBegins(Object task) {
    tell(AllocPacerRuntime.SELECTED, task, 0);
  }

  public static void selectedEnds() {
    tell(AllocPacerRuntime.SELECTED, null, 0);
  }

  /** This thread asks what may be a blocking queue for its next element, and is ready to wait. */
  public static void taking(Object queue) {
    if (armed || COUNTDOWNS[stripeOf(idOf(Thread.currentThread())) + AWAITS_TAKING] != 0) {
      tell(AllocPacerRuntime.TAKING, queue, 0);
    }
  }

  public static void taken(@Nullable Object element) {
    if (armed) {
      tell(AllocPacerRuntime.TAKEN, element, 0);
    }
  }

  /** Takes whether the runtime must hear of a thread's {@link #taking} even when disarmed. */
  public static void awaitTaking(long threadId, boolean awaits) {
    COUNTDOWNS[stripeOf(threadId) + AWAITS_TAKING] = awaits ? 1 : 0;
  }

  /** A server begins a request, perhaps within another. Each call is paired with its end. */
  public static void requestBegins(@Nullable Object request) {
    tell(AllocPacerRuntime.REQUEST_BEGINS, request, 0);
  }

  public static void requestEnds() {
    tell(AllocPacerRuntime.REQUEST_ENDS, null, 0);
  }

  /**
   * A framework's method that knows a route begins. Unless this returns null, the method is skipped
   * and returns that instead.
   */
  public static @Nullable Object routeEnters(int site, @Nullable Object self, Object[] arguments) {
    @Nullable Object[] call = {self, arguments, null};
    tell(AllocPacerRuntime.ROUTE_ENTERS, call, site);
    return call[2];
  }

  /** Unless this returns null, the method returns that in place of its result. */
  public static @Nullable Object routeExits(
      int site, @Nullable Object self, Object[] arguments, @Nullable Object result) {
    @Nullable Object[] call = {self, arguments, null, result};
    tell(AllocPacerRuntime.ROUTE_EXITS, call, site);
    return call[2];
  }

  /** A thread, platform or virtual, is about to run this as all that it does. */
  public static void threadBegins(Object work) {
    tell(AllocPacerRuntime.THREAD_BEGINS, work, 0);
  }

  /** This thread is taking, or may be taking, the lock behind an ownable synchronizer. */
  @ForceInline
  public static void locking(Object synchronizer) {
    if (armed) {
      tell(AllocPacerRuntime.LOCKING, synchronizer, 0);
    }
  }

  /** Precedes the JDK's reservation of direct memory, which is slow enough to need no flag. */
  public static void reserveDirect(long bytes) {
    tell(AllocPacerRuntime.RESERVE_DIRECT, null, bytes);
  }

  /** The reservation throws. Each {@code finally} on the way out calls this again. */
  public static void directRefused() {
    tell(AllocPacerRuntime.DIRECT_REFUSED, null, 0);
  }

  /** This thread is about to end. It may be called twice. */
  public static void threadExit() {
    tell(AllocPacerRuntime.THREAD_EXIT, null, 0);
  }

  /** Reports one of the application's Micrometer registries, perhaps not yet fully constructed. */
  public static void meterRegistry(Object registry) {
    Consumer<Object> listener = registryListener;
    if (listener != null) {
      try {
        listener.accept(registry);
      } catch (Throwable fault) {
        // Missing meters must not fail the application's registry.
      }
    }
  }

  public static void onMeterRegistry(@Nullable Consumer<Object> listener) {
    registryListener = listener;
  }

  /** Connects the runtime, or with null disarms the hook and lets go of the agent's classes. */
  public static void connect(@Nullable AllocPacerRuntime connected) {
    if (connected == null) {
      largeArrayBytes = Long.MAX_VALUE;
    }
    arm(false);
    runtime = connected;
  }

  /**
   * Makes the JDK's sites announce an array above this size even while the hook is disarmed. A
   * burst of such arrays can fill the heap before anything else shows that it has begun.
   */
  public static void announceArraysAbove(long bytes) {
    largeArrayBytes = bytes;
    countedAbove = armed ? -1 : bytes;
  }

  /** Allocates nothing. The first arming for a runtime recompiles what calls the gate. */
  public static void arm(boolean on) {
    boolean begins = on && !armed && runtime != null;
    armed = on;
    countedAbove = on ? -1 : largeArrayBytes;
    VarHandle.fullFence();
    if (begins) {
      LockSupport.unpark(watcher);
      AllocPacerGate.open();
    }
  }

  /** Names the thread to unpark whenever the hook is armed for a runtime. */
  public static void watch(@Nullable Thread thread) {
    watcher = thread;
  }

  /** Tells whether sites count, as they do when pacing is or may soon be needed. */
  public static boolean isArmed() {
    VarHandle.acquireFence();
    return armed;
  }

  public static long idOf(Thread thread) {
    return (long) THREAD_ID.get(thread);
  }

  /** Sets how many estimated bytes a thread may allocate before its next refill. */
  public static void setCountdown(long threadId, long bytes) {
    restart(stripeOf(threadId), bytes);
  }

  /** Returns the estimated bytes that sites have ever counted on a thread's stripe. */
  public static long countedBytes(long threadId) {
    int stripe = stripeOf(threadId);
    return COUNTDOWNS[stripe + COUNTED_BEFORE] + COUNTDOWNS[stripe + BEGAN_AT] - COUNTDOWNS[stripe];
  }

  /**
   * Leaves the countdown so far out of {@link #countedBytes}, because it ran out where the thread
   * cannot wait. If most do, more of the thread's classes get hooks.
   */
  public static void disregardCount(long threadId) {
    int stripe = stripeOf(threadId);
    COUNTDOWNS[stripe + BEGAN_AT] = COUNTDOWNS[stripe];
  }

  private static void restart(int stripe, long bytes) {
    COUNTDOWNS[stripe + COUNTED_BEFORE] += COUNTDOWNS[stripe + BEGAN_AT] - COUNTDOWNS[stripe];
    COUNTDOWNS[stripe + BEGAN_AT] = bytes;
    COUNTDOWNS[stripe] = bytes;
  }

  public static long countdown(long threadId) {
    return COUNTDOWNS[stripeOf(threadId)];
  }

  private static int stripeOf(long threadId) {
    return ((int) threadId & (STRIPES - 1)) * LONGS_PER_STRIPE;
  }

  /**
   * Over 35 bytes, so that C1 calls it, which keeps start-up short, and C2 inlines it only in a JVM
   * that has been armed.
   */
  private static void countDown(long bytes) {
    try {
      int stripe = stripeOf(idOf(Thread.currentThread()));
      long left = COUNTDOWNS[stripe] - bytes;
      COUNTDOWNS[stripe] = left;
      if (left < 0) {
        runOut(stripe, left, bytes);
      }
    } catch (StackOverflowError exhausted) {
      // The application meets its own overflow, in its own code.
    }
  }

  @DontInline
  private static void runOut(int stripe, long left, long bytes) {
    // Only the site that crosses zero refills, so what a refill allocates cannot start another.
    // A thread on the same stripe may write a negative count back late, which is caught later.
    boolean crossed = left + bytes >= 0;
    if (crossed || left < LOST_COUNTDOWN) {
      if (!crossed) {
        restart(stripe, -1);
      }
      try {
        tell(AllocPacerRuntime.REFILL, null, bytes);
      } finally {
        if (COUNTDOWNS[stripe] < 0) {
          // While the hook warms up, some counts must not run out, or C2 would make that a trap.
          restart(stripe, runtime == null ? UNSIZED_BYTES : 0);
        }
      }
    }
  }

  @DontInline
  private static void tell(int event, @Nullable Object subject, long bytes) {
    AllocPacerRuntime current = runtime;
    if (current == null) {
      return;
    }
    try {
      current.on(event, subject, bytes);
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // The application's condition and no fault of ours: this one event is skipped.
      String message = exhausted.getMessage();
      if (message != null && message.startsWith(AllocPacerRuntime.ABORT_PREFIX)) {
        throw exhausted;
      }
    } catch (Throwable fault) {
      armed = false;
      largeArrayBytes = Long.MAX_VALUE;
      countedAbove = Long.MAX_VALUE;
      runtime = null;
      current.fault = fault;
    }
  }

  private static VarHandle findThreadId() {
    try {
      return MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup())
          .findVarHandle(Thread.class, "tid", long.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JVM's threads have no id field", e);
    }
  }
}
