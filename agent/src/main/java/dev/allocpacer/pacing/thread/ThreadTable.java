package dev.allocpacer.pacing.thread;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.threads.Host;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a thread's state by its id, without a lock. A {@code ThreadLocal} would cost each virtual
 * thread a map, and would pin the agent's classes after a detach.
 */
public final class ThreadTable {
  private static final int BUCKETS = 2048;

  /** Bounds the state of virtual threads. One whose state is dropped starts a new small task. */
  private static final int VIRTUAL_PER_BUCKET = 2;

  private static final ThreadState[] EMPTY = {};

  /** Each bucket is replaced whole, the newest state first. */
  private final AtomicReferenceArray<ThreadState[]> buckets = new AtomicReferenceArray<>(BUCKETS);

  private final Host host;

  public ThreadTable(Host host) {
    this.host = host;
    for (int index = 0; index < BUCKETS; index++) {
      buckets.set(index, EMPTY);
    }
  }

  public @Nullable ThreadState find(long id) {
    for (ThreadState state : buckets.get(bucketOf(id))) {
      if (state.id() == id) {
        return state;
      }
    }
    return null;
  }

  /** Tells whether the queue holds a thread's task, though it may not be waiting there yet. */
  public boolean isQueued(long id) {
    ThreadState state = find(id);
    return state != null && state.tasks().holder().mustQueue();
  }

  /** Returns the thread's state, making it if need be. It calls no code that has hooks. */
  public ThreadState of(Thread thread) {
    long id = AllocPacerHook.idOf(thread);
    while (true) {
      ThreadState[] before = buckets.get(bucketOf(id));
      ThreadState state = find(id);
      if (state != null) {
        return state;
      }
      state = new ThreadState(thread, id, host);
      if (buckets.compareAndSet(bucketOf(id), before, pruned(before, state))) {
        return state;
      }
    }
  }

  /** Forgets the threads that have ended. */
  public void sweep() {
    for (int index = 0; index < BUCKETS; index++) {
      ThreadState[] before = buckets.get(index);
      for (ThreadState state : before) {
        if (!state.isAlive()) {
          buckets.compareAndSet(index, before, pruned(before, null));
          break;
        }
      }
    }
  }

  /** Visits every state, without allocating. */
  public void forEach(Consumer<ThreadState> visitor) {
    for (int index = 0; index < BUCKETS; index++) {
      for (ThreadState state : buckets.get(index)) {
        visitor.accept(state);
      }
    }
  }

  public int size() {
    int size = 0;
    for (int index = 0; index < BUCKETS; index++) {
      size += buckets.get(index).length;
    }
    return size;
  }

  private static ThreadState[] pruned(ThreadState[] states, @Nullable ThreadState added) {
    ThreadState[] kept = new ThreadState[states.length + 1];
    int count = 0;
    int disposable = 0;
    if (added != null) {
      kept[count++] = added;
    }
    for (ThreadState state : states) {
      if (state.isAlive() && (!state.isDisposable() || ++disposable < VIRTUAL_PER_BUCKET)) {
        kept[count++] = state;
      }
    }
    ThreadState[] exact = new ThreadState[count];
    System.arraycopy(kept, 0, exact, 0, count);
    return exact;
  }

  private static int bucketOf(long id) {
    return (int) id & (BUCKETS - 1);
  }
}
